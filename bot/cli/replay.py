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
    found, is_export, errors = False, False, 0
    with reading.opened(file) as lines:
        for number, value in reading.values(lines):
            if isinstance(value, dict) and value.get("kind") not in (None, "game"):
                is_export |= value["kind"] == "export"
                continue
            found = True
            try:
                record = record_from_json(value)
                replayed = record.replay()
            except RecordError as error:
                complain(f"line {number}: {error}. Mend the record, or take it out.")
                errors += 1
                if errors == MOST_ERRORS:
                    raise Mistake(f"stopped after {errors} errors. Check that {file} holds game records.") from None
            else:
                labels = {key: value[key] for key in ("id", "name") if isinstance(value.get(key), str)}
                credit = value["credit"] if isinstance(value.get("credit"), str) else None
                if json:
                    print(dumps(labels | _as_json(record, replayed) | ({"credit": credit} if credit else {})))
                else:
                    result = replayed.outcome and _result(replayed.outcome, credit or Credit.FULL, _forfeit(value))
                    print(_as_text(number, labels, record, replayed, result))
    if not found and is_export:
        complain(f"{file} is an export with no games, so there was nothing to check.")
    elif not found:
        raise Mistake(f"{file} holds no records. Give a file from /replay or from `casualty-war export`.")
    return int(errors > 0)


def _as_json(record: AnyRecord, replayed: Replay) -> dict[str, Any]:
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
    title = "Tactics game" if isinstance(record, TacticsRecord) else "Game"
    lines = [" ".join([f"{title} on line {number}", *(f"({printable(each[:80])})" for each in labels.values())])]
    for index, played in enumerate(replayed.rounds):
        before, after = replayed.games[index : index + 2]
        lines.append(_summary(played, mode_of(record).chance(after)))
        if isinstance(record, TacticsRecord):
            lines.append(_kept_back(before, record.reserves[index]))
        lines += _wars(played)
    lines.append(result or f"No result: the game is {record.status}.")
    if record.secret and record.salt:
        lines.append(
            "The secret and the salt give this deal" + (", and the commitment holds." if record.commitment else ".")
        )
    return "\n".join(lines).replace(AS_TEXT, "") + "\n"  # a terminal may give it a column of its own


def _forfeit(line: Mapping[str, Any]) -> str | None:
    """A record calls each of these a resignation."""
    if line.get("unranked_because") == Unranked.WALKOVER:
        return Unranked.WALKOVER
    return next((cause for cause in Cause if cause == line.get("cause")), None)


def _result(outcome: Outcome, credit: str, forfeit: str | None) -> str:
    """It names a winner only if they got the win."""
    winner, ending = outcome.winner, forfeit or outcome.ending
    if forfeit == Unranked.WALKOVER:
        return "It counts for nobody, since it was a walkover."
    result = f"{'A draw' if winner is None else f'Seat {winner} wins'} ({ending})."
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


def _summary(played: Round, chance_after: float) -> str:
    result = f"seat {played.winner} takes it" if played.result is Result.WON else played.result
    return (
        f"{played.number:4}. {_against(played.opening, None if played.wars else played.totals)}: {result}."
        f" Cards {played.cards[0]} and {played.cards[1]}, seat 0's chance {chance_after:.0%}"
    )


def _kept_back(game: Game, reserves: Reserves) -> str:
    first, second = (
        "nothing" if place is None else faces([hand(game, seat)[place]]) for seat, place in enumerate(reserves)
    )
    return f"      kept back: {first} by seat 0, {second} by seat 1"


def _wars(played: Round) -> list[str]:
    lines = []
    for war in played.wars:
        lines += [f"      war over {rank_name(war.rank)}: {_against(each.up, each.totals)}" for each in war.battles]
    if played.casualties:
        lines.append(f"      casualties: {faces(sorted(laid.card for laid in played.casualties))}")
    return lines


def _against(hands: tuple[Hand, Hand], totals: tuple[int, int] | None) -> str:
    return " against ".join(
        faces(laid.card for laid in side) + (f" ({totals[seat]})" if totals else "") for seat, side in enumerate(hands)
    )
