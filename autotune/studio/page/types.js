// What the server sends.

/**
 * @typedef {Record<string, any>} Table of a TOML file
 * @typedef {{text?: string, line?: number | null, problem: string, fix: string, outside?: boolean}} Fault
 * @typedef {{name: string, entry: Table, species: string | null, pinned: boolean}} Piece
 * @typedef {{name: string, to: number | null}} Which names a piece
 * @typedef {{name: string, noun: string, amount: string, is_portal: boolean, needs: boolean}} Species
 * @typedef {{path: string, value: any, varies_as: Table, min?: number, max?: number, step?: number,
 *   part?: number, label?: string, words?: string, choices?: string[]}} Slider
 * @typedef {{title: string, picture: string, places: Record<string, [number, number]>,
 *   cell: {size: number, signs: number}, pieces: Piece[], palette: Species[], decks: string[],
 *   sliders: Slider[]}} Game
 * @typedef {{goals: Table, vary: Table, place: Table, pins: string[], repairs: boolean}} Goal
 * @typedef {{file: string, game_file: string | null, revision: number, unsaved: boolean,
 *   can: {undo: boolean, redo: boolean}, texts: Record<string, string>, title: string,
 *   game: Game | null, goal: Goal | null, faults: Fault[], touched?: Which | null,
 *   figures?: Figures | null}} View
 * @typedef {{name: string, meaning?: string, value: number | null, interval?: number[] | null,
 *   metric?: string | null, wanted?: string, holds?: boolean}} Row
 * @typedef {{unit: string, x: number[], y: number[], sampled: boolean}} Length
 * @typedef {{revision: number, met: boolean | null, rows: Row[], notes: string[],
 *   length: Length | null, fault?: Fault}} Figures
 * @typedef {{at: number, score: number, name: string, value: number | null, missed: string[]}} Shade
 * @typedef {{number: number, picture: string, words: string[], rows: Row[], can_use: boolean}} Card
 * @typedef {{over: boolean, done: number, scored: number, met: boolean, cards: Card[],
 *   notes: string[], stopped: string, study: string | null, fault: Fault | null}} Search
 * @typedef {{lines: string[], seat: number, standing: string[], places: (number | null)[],
 *   options: string[], worths: number[], best: number[], aim: string}} Moment
 */
export {};
