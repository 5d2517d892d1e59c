"""`replay`: play game records by the rules."""

from collections.abc import Mapping
from json import dumps
from typing import Any, TypeAlias

from bot.cli import reading
from bot.cli.mistakes import Mistake, complain, printable
from bot.core.wording import AS_TEXT, faces
from bot.games.model.modes import mode_of
from bot.games.model.origin import Unranked
from bot.games.model.result import Cause, Credit
from engine import Game, Outcome, Record, RecordError, Result, Round, TacticsRecord, hand
from engine.cards import other, rank_name
from engine.record import Replay, record_from_json
from engine.round import Hand
from engine.tactics import Reserves

AnyRecord: TypeAlias = Record | TacticsRecord
MOST_ERRORS = 100


def main(file: str, json: bool) -> int:
    """Replay and print each game in the file. Name each bad record on standard error, and return 1 if there was any."""
    has_records = False
    is_export = False
    errors = 0
    with reading.open_text(file) as text:
        for number, value in reading.values(text):
            if isinstance(value, dict) and value.get("kind") not in (None, "game"):  # an export has other lines too
                if value["kind"] == "export":
                    is_export = True
                continue
            has_records = True
            try:
                record = record_from_json(value)
                replayed = record.replay()
            except RecordError as error:
                complain(f"line {number}: {error}. Mend the record, or take it out.")
                errors += 1
                if errors == MOST_ERRORS:
                    raise Mistake(f"stopped after {errors} errors. Check that {file} holds game records.") from None
            else:
                _print_game(number, value, record, replayed, as_json=json)
    if not has_records:
        if not is_export:
            raise Mistake(f"{file} holds no records. Give a file from /replay or from `casualty-war export`.")
        complain(f"{file} is an export with no games, so there was nothing to check.")
    return 1 if errors else 0


def _print_game(number: int, fields: Mapping[str, Any], record: AnyRecord, replayed: Replay, *, as_json: bool) -> None:
    """Print a replayed game. `fields` is the JSON on line `number`, which may add an id, a name and a credit."""
    labels = {key: fields[key] for key in ("id", "name") if isinstance(fields.get(key), str)}
    credit = fields.get("credit")
    if not isinstance(credit, str):
        credit = None
    if as_json:
        game = labels | _as_json(record, replayed)
        if credit:
            game["credit"] = credit
        print(dumps(game))
    else:
        result = None
        if replayed.outcome:
            result = _result_line(replayed.outcome, credit or Credit.FULL, _forfeit_cause(fields))
        print(_as_text(number, labels, record, replayed, result))


def _as_json(record: AnyRecord, replayed: Replay) -> dict[str, Any]:
    """Return a replayed game's result, final decks and rounds, as plain values for JSON."""
    winner, ending = replayed.outcome or (None, None)
    return {
        "winner": winner,
        "ending": ending,
        "final_decks": [[str(card) for card in deck] for deck in replayed.games[-1].decks],
        "rounds": [
            {
                "result": played.result,
                "winner": played.winner,
                "casualties": [str(laid.card) for laid in played.casualties],
                "cards": played.cards,
                "chance": mode_of(record).chance(game),
            }
            for played, game in zip(replayed.rounds, replayed.games[1:], strict=True)
        ],
    }


def _as_text(number: int, labels: dict[str, str], record: AnyRecord, replayed: Replay, result: str | None) -> str:
    """Describe a replayed game round by round. `number` is its line in the file, and `result` says how it ended."""
    title = "Tactics game" if isinstance(record, TacticsRecord) else "Game"
    heading = f"{title} on line {number}"
    for label in labels.values():
        heading += f" ({printable(label[:80])})"
    lines = [heading]
    for index, played in enumerate(replayed.rounds):
        before, after = replayed.games[index : index + 2]
        lines.append(_round_line(played, mode_of(record).chance(after)))
        if isinstance(record, TacticsRecord):
            lines.append(_kept_back_line(before, record.reserves[index]))
        lines += _war_lines(played)
    lines.append(result or f"No result: the game is {record.status}.")
    if record.secret and record.salt:
        if record.commitment:
            lines.append("The secret and the salt give this deal, and the commitment holds.")
        else:
            lines.append("The secret and the salt give this deal.")
    # AS_TEXT is invisible in Discord, but a terminal may give it a column of its own.
    return "\n".join(lines).replace(AS_TEXT, "") + "\n"


def _forfeit_cause(fields: Mapping[str, Any]) -> str | None:
    """Return the walkover or other cause, such as a no-show, that ended an exported game, or None if it has none.

    A record alone calls each of these a resignation.
    """
    if fields.get("unranked_because") == Unranked.WALKOVER:
        return Unranked.WALKOVER
    return next((cause for cause in Cause if cause == fields.get("cause")), None)


def _result_line(outcome: Outcome, credit: str, forfeit: str | None) -> str:
    """Say how a game ended and what it counted for. A winner is named only if they were credited with the win."""
    winner = outcome.winner
    ending = forfeit or outcome.ending
    if forfeit == Unranked.WALKOVER:
        return "It counts for nobody, since it was a walkover."
    verdict = "A draw" if winner is None else f"Seat {winner} wins"
    result = f"{verdict} ({ending})."
    match credit:
        case Credit.FULL:
            return result
        case Credit.PLAIN_WIN:
            return f"{result} It adds to no streak, and earns no achievement."
        case Credit.LOSS_ONLY if winner is not None:
            return f"Seat {other(winner)} loses ({ending}). Only the loss counts: seat {winner} gets nothing."
        case Credit.UNPLAYED:
            return "It counts for nobody, since a first move never came."
        case Credit.VOIDED:
            return f"It counts for nobody, since it was voided ({ending})."
        case _:
            return f"It ended ({ending}). This release cannot say what the credit {credit[:20]!r} counts for."


def _round_line(played: Round, chance_after: float) -> str:
    """Sum up a round: the opening hands, who took it, the cards left and seat 0's chance of winning the game."""
    result = f"seat {played.winner} takes it" if played.result is Result.WON else played.result
    totals = None if played.wars else played.totals  # the opening totals count only where there is no war
    return (
        f"{played.number:4}. {_hands_text(played.opening, totals)}: {result}."
        f" Cards {played.cards[0]} and {played.cards[1]}, seat 0's chance {chance_after:.0%}"
    )


def _kept_back_line(game: Game, reserves: Reserves) -> str:
    """Say which card each seat kept back in a round of Tactics. `game` is as it stood before that round."""
    kept = []
    for seat, place in enumerate(reserves):
        if place is None:
            kept.append("nothing")
        else:
            kept.append(faces([hand(game, seat)[place]]))
    return f"      kept back: {kept[0]} by seat 0, {kept[1]} by seat 1"


def _war_lines(played: Round) -> list[str]:
    """Return a line for each battle of the round's wars, and one for its casualties, if any."""
    lines = []
    for war in played.wars:
        for battle in war.battles:
            lines.append(f"      war over {rank_name(war.rank)}: {_hands_text(battle.up, battle.totals)}")
    if played.casualties:
        lines.append(f"      casualties: {faces(sorted(laid.card for laid in played.casualties))}")
    return lines


def _hands_text(hands: tuple[Hand, Hand], totals: tuple[int, int] | None) -> str:
    """Write one seat's cards against the other's, each followed by its total if totals are given."""
    sides = []
    for seat, cards in enumerate(hands):
        side = faces(laid.card for laid in cards)
        if totals:
            side += f" ({totals[seat]})"
        sides.append(side)
    return " against ".join(sides)
