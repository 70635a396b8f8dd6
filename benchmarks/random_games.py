"""Small games with choices, each made from a seed. All can be solved."""

from random import Random


def _game(turn, *, aim=None, own=None, **tables):
    """With `own`, the players' counters and piles, it is for two."""
    document = {"rules": {"turn": turn}, "play": {"aim": aim} if aim else {}, **tables}
    return document | ({"players": {"count": 2, **own}} if own else {})


def _cards(random, **fields):
    """Each field is drawn from its range."""
    return [
        {"name": name, **{field: random.randint(*ends) for field, ends in fields.items()}}
        for name in ("Ash", "Birch", "Cedar", "Elm")[: random.randint(3, 4)]
    ]


def pushing_luck(random):
    turn = f"""
pot = 0
while pot < {random.randint(20, 30)}:
    way = choose("small", "large", "bank")
    if way == "bank":
        break
    face = roll("d{random.choice([6, 8])}")
    if face <= (1 if way == "small" else {random.randint(2, 3)}):
        pot = 0
        break
    pot += face if way == "small" else face + {random.randint(2, 5)}
tally("points", pot)
round += 1
if round == {random.randint(2, 4)}:
    end()
"""
    return _game(turn, aim={"maximize": "total.points"}, counters={"round": 0})


def gears(random):
    length = random.randint(16, 26)
    turn = f"""
gear = choose("low", "high", "cool")
if gear == "cool":
    heat = 0
    at += 1
elif gear == "low":
    at += roll("d{random.randint(2, 3)}")
else:
    at += roll("d{random.choice([6, 8])}")
    heat += 1
if heat > {random.randint(1, 2)} or at in {sorted(random.sample(range(4, length), 3))}:
    at = max(at - {random.randint(3, 6)}, 0)
    heat = 0
if at >= {length}:
    end()
"""
    return _game(turn, aim={"minimize": "turns"}, counters={"at": 0, "heat": 0})


def rerolling(random):
    die = f'"d{random.randint(4, 6)}"'
    turn = f"""
dice = sorted(roll_each(3, {die}))
for again in range({random.randint(2, 3)}):
    which = choose("lowest", "middle", "highest", "stand")
    if which == "stand":
        break
    dice[0 if which == "lowest" else 1 if which == "middle" else 2] = roll({die})
    dice = sorted(dice)
if dice[0] == dice[2]:
    tally("points", {random.randint(10, 20)})
elif dice[0] + 1 == dice[1] == dice[2] - 1:
    tally("points", {random.randint(5, 12)})
tally("points", sum(dice))
end()
"""
    return _game(turn, aim={"maximize": "total.points"})


def monster(random):
    health = random.randint(9, 13)
    turn = f"""
deed = choose(["stab", "smash"] + ["drink"] * (potions > 0))
if deed == "drink":
    potions -= 1
    health = min(health + {random.randint(5, 8)}, {health})
elif deed == "stab":
    foe -= roll("d3")
elif chance({random.randint(30, 45)} / 100):
    foe -= {random.randint(5, 7)}
if foe <= 0:
    win()
health -= roll("d4") - 1
if health <= 0:
    lose()
"""
    counters = {"health": health, "foe": random.randint(14, 22), "potions": random.randint(1, 2)}
    return _game(turn, counters=counters)


def diving(random):
    cards = _cards(random, count=(2, 4), gold=(1, 6))
    cards.append({"name": "Shark", "count": random.randint(3, 4), "gold": 0})
    turn = f"""
card = draw(deck)
gold += card.gold
bites += card == "Shark"
if bites == {random.randint(2, 3)}:
    end("Bitten")
if choose("dive", "surface") == "surface":
    tally("treasure", gold)
    end("Home")
"""
    return _game(
        turn,
        aim={"maximize": "total.treasure"},
        tables={"cards": cards},
        piles={"deck": {"of": "cards", "start": "count"}},
        counters={"gold": 0, "bites": 0},
    )


def building_a_deck(random):
    cards = [
        {"name": "Copper", "cost": 0, "coins": 1, "points": 0},
        {"name": "Silver", "cost": 2, "coins": random.randint(2, 3), "points": 0},
        {"name": "Hut", "cost": 2, "coins": 0, "points": random.randint(1, 2)},
        {"name": "Hall", "cost": random.randint(3, 4), "coins": 0, "points": random.randint(5, 8)},
    ]
    turn = f"""
deal(deck, hand, 2)
purse = sum(card.coins for card in hand)
bought = choose([card for card in cards if card.cost <= purse] + ["nothing"])
if bought != "nothing":
    put(bought, discard)
    tally("points", bought.points)
deal(hand, discard)
day += 1
if day == {random.randint(6, 7)}:
    end()
"""
    deck = {"of": "cards", "start": {"Copper": random.randint(3, 4)}, "refill": "discard"}
    return _game(
        turn,
        aim={"maximize": "total.points"},
        tables={"cards": cards},
        piles={"deck": deck, "hand": {"of": "cards"}, "discard": {"of": "cards"}},
        counters={"day": 0},
    )


def hog(random):
    turn = f"""
nerve = choose("one", "two", "four")
dice = roll_each(1 if nerve == "one" else 2 if nerve == "two" else 4, "d{random.randint(4, 6)}")
if min(dice) > 1:
    score += sum(dice)
elif nerve == "four":
    opponent.score += {random.randint(0, 1)}
if score >= {(goal := random.randint(15, 25))}:
    win()
if opponent.score >= {goal}:
    lose()
"""
    return _game(turn, own={"counters": {"score": 0}})


def fencing(random):
    turn = f"""
deed = choose("jab", "aim", "lunge")
if deed == "aim":
    poise = min(poise + 1, 2)
elif deed == "jab":
    opponent.health -= roll("d2")
    opponent.poise = max(opponent.poise - chance({random.randint(2, 6)} / 10), 0)
else:
    if chance({random.randint(20, 35)} / 100 + poise * 0.3):
        opponent.health -= {random.randint(4, 5)} + poise
    poise = 0
if opponent.health <= 0:
    win()
"""
    return _game(turn, own={"counters": {"health": random.randint(8, 13), "poise": 0}})


def drafting(random):
    turn = f"""
deal(deck, market, {random.randint(2, 3)} - len(market))
card = choose(market)
take(card, market)
put(card, kept)
if len(kept) == {random.randint(3, 4)} and seat == 2:
    highest_wins(sum(one.points + one.bonus * (count(kept, one) > 1) for one in kept))
"""
    return _game(
        turn,
        own={"piles": {"kept": {"of": "cards"}}},
        tables={"cards": _cards(random, count=(3, 4), points=(1, 4), bonus=(0, 5))},
        piles={"deck": {"of": "cards", "start": "count"}, "market": {"of": "cards"}},
    )


def counting_up(random):
    cards = _cards(random, count=(3, 4))
    for card, step in zip(cards, random.sample(range(1, 6), len(cards)), strict=True):
        card["step"] = step
    turn = f"""
deal(deck, hand, 2 - len(hand))
if len(hand) == 0:
    lose()
card = choose(hand)
take(card, hand)
total += card.step
if total > {random.randint(12, 18)}:
    lose()
"""
    return _game(
        turn,
        own={"piles": {"hand": {"of": "cards"}}},
        tables={"cards": cards},
        piles={"deck": {"of": "cards", "start": "count"}},
        counters={"total": 0},
    )


KINDS = (
    *(pushing_luck, hog, diving, drafting, gears),
    *(fencing, building_a_deck, counting_up, monster, rerolling),
)


def random_game(seed):
    kind = KINDS[seed % len(KINDS)]
    return {"name": f"{kind.__name__.replace('_', ' ')} {seed}"} | kind(Random(seed))
