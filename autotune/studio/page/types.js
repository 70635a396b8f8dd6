// What the server sends.

/**
 * @typedef {Record<string, any>} Table of a TOML file
 * @typedef {{text?: string, line?: number | null, problem: string, fix: string, outside?: boolean,
 *   key?: string, in_its_box?: string,
 *   cell?: {table: string, row: number, column: number} | null}} Fault
 * @typedef {{name: string, entry: Table, species: string | null, like: string | null, pinned: boolean}} Piece
 * @typedef {{name: string, to: number | null}} Which names a piece
 * @typedef {{name: string, noun: string, amount: string, is_portal: boolean, needs: boolean,
 *   effect?: string, sign?: string}} Species Each effect is one, and has a picture for its sign.
 * @typedef {{name: string, words: string, do: string, keys: {words: string, do: string},
 *   printed: {text: string, depth: number}[], squares: string}} Effect
 * @typedef {{table: string, name: string, value: any, key: string}} NamedValue
 * @typedef {{effects: Effect[], values: NamedValue[], has_players: boolean,
 *   cards: {deck: string, card: number, words: string, effect: string}[]}} EffectsForm
 * @typedef {{path: string, range: any, first_range: any}} Varied Its `range` is null unless [vary] has it.
 * @typedef {{field: string, heading: string, kind: "name" | "number" | "do" | "text",
 *   varied?: Varied}} Column The first has the names.
 * @typedef {{text: string, was?: string, is_fresh?: boolean, varied?: Varied, varies?: boolean,
 *   pinned?: boolean}} Cell It `was` so when it was saved, and is fresh if the last step changed it.
 * @typedef {{name: string, sheet: string, columns: Column[], rows: Cell[][], fault?: Fault}} Grid
 * @typedef {{revision: number, columns: {table: string, title: string, meaning: string,
 *   notes: string[], rows: {name: string, value: number | null, shown: string}[]}[]}} RowFigures
 * @typedef {{path: string, name: string, value: any, written?: any, is_percent?: boolean,
 *   varies_as: Table, varied_name: string, min?: number, max?: number, step?: number, part?: number,
 *   label?: string, words?: string, choices?: string[], pin?: string, pinned?: boolean}} Slider
 *   Its `name` is shown. Its `label` is the path of one part of a value, such as a node's border.
 * @typedef {{path: string, label: string, kind: "number" | "text" | "choice", value: any,
 *   empty: string, choices: Record<string, string>}} Setting
 * @typedef {{title: string, picture: string, places: Record<string, [number, number]>,
 *   cell: {size: number, signs: number}, pieces: Piece[], palette: Species[], decks: string[],
 *   sliders: Slider[], setup: Setting[]}} Game
 * @typedef {{goals: Table, titles: Record<string, string>, chances: string[], vary: Table,
 *   labels: Record<string, string>, pinned: Record<string, "all" | "part" | "none">,
 *   place: Table, wishes: Record<string, Table[]>, pins: string[], repairs: boolean}} Goal
 * @typedef {{file: string, game_file: string | null, revision: number, unsaved: boolean,
 *   can: {undo: boolean, redo: boolean}, texts: Record<string, string>, title: string,
 *   game: Game | null, goal: Goal | null, effects: EffectsForm | null, faults: Fault[],
 *   tables: {grids: Grid[], changes: string[], notes: string[]} | null,
 *   touched?: Which | null, figures?: Figures | null, is_whole?: boolean, overruled?: string[],
 *   notes_on_saving?: string[]}} View
 * @typedef {{name: string, title: string, meaning?: string, value: number | null, shown: string,
 *   between?: string, doubt?: string, metric?: string | null, wanted?: string, holds?: boolean,
 *   bounds?: (number | null)[], first_bound?: "min" | "max" | null}} Row
 * @typedef {{unit: string, x: number[], y: number[], sampled: boolean}} Length
 * @typedef {{length: Length | null, finished: [number, number][], unfinished: [number, number][],
 *   unfinished_words: string, left_out: string[]}} Marks Each pair is a length, and its games.
 * @typedef {{file: string, tab: string, tabs: string[], notes: string[], marks?: Marks,
 *   fault?: Fault}} PlaytestSheet It has no file if its games were played in the studio.
 * @typedef {{revision: number, played: number, by_other_rules: number, has_turns: boolean,
 *   trouble: string, sheet: PlaytestSheet | null}} Playtests
 * @typedef {{revision: number, met: boolean | null, rows: Row[], notes: string[],
 *   warnings: string[], evidence: string[], length: Length | null, fault?: Fault,
 *   is_learning?: boolean}} Figures
 * @typedef {{at: number, score: number, title: string, value: number | null, shown: string,
 *   missed: string[]}} Shade
 * @typedef {{number: number, picture: string, words: string[], values: string[], rows: Row[],
 *   can_use: boolean, in_use: boolean}} Card
 * @typedef {{number: number, over: boolean, done: number, scored: number, doing: string,
 *   noun: string,
 *   met: boolean, cards: Card[], notes: string[], has_no_room: boolean, is_of_this_draft: boolean,
 *   is_outdated: boolean, stopped: string, study: string | null, fault: Fault | null}} Search
 * @typedef {{number: number, seat: number, lines: {words: string, is_new: boolean}[]}} Turn
 * @typedef {{name: string, fields: string[], words: string}} Face
 * @typedef {{name: string, size: number, is_hidden: boolean, is_seen: boolean,
 *   cards: (Face & {copies: number})[]}} Pile
 * @typedef {{player: string | null, standing: string, team: string, role: Face | null,
 *   piles: Pile[]}} Seat
 * @typedef {{seat: number, seats: Seat[], piles: Pile[], is_covered: boolean, faces: (Face | null)[],
 *   players: {style: string, words: string}[],
 *   places: (number | null)[], shared: string, prompt: string, press: string, options: string[],
 *   costs: string[], advice: string[], best: number[], note: string, log: Turn[]}} Moment
 */
export {};
