"""`simulate`: what the game is like, from many deals."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from json import dumps
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track
from rich.table import Table

from bot.games.model.achievements import ACHIEVEMENTS, Performance
from bot.games.model.modes import CLASSIC
from bot.games.model.story import Story
from engine import Ending, Level, Record, Result, deal
from engine.cards import SEATS
from engine.duel import play_series, player_of
from engine.record import Replay
from engine.tactics import TACTICS_ROUNDS

T = TypeVar("T")
_IN_CLASSIC = [each for each in ACHIEVEMENTS if each.is_in_classic]


def main(games: int, seed: str | None, json: bool, achievements: bool, players: tuple[Level, Level] | None) -> int:
    seed = secrets.token_hex(4) if seed is None else ascii(seed)[1:-1]
    if players is None:
        replays = (Record(deal(seed, str(number))).play() for number in range(games))
        figures = {"seed": seed, **measure(_with_progress(replays, games), achievements)}
    else:
        figures = {"seed": seed, **_measure_tactics(players, games, seed, achievements)}
    if json:
        print(dumps(figures))
    else:
        Console(markup=False, emoji=False).print(_table(figures))
    return 0


def _with_progress(each_game: Iterable[T], games: int) -> Iterable[T]:
    errors = Console(stderr=True)
    return track(each_game, "Playing", total=games, console=errors, transient=True, disable=not errors.is_terminal)


def _measure_tactics(levels: tuple[Level, Level], games: int, seed: str, achievements: bool) -> dict[str, Any]:
    points = 0.0

    def replays() -> Iterator[Replay]:
        nonlocal points
        for replay, earned in play_series((player_of(levels[0]), player_of(levels[1])), games, seed):
            points += earned
            yield replay

    figures = measure(_with_progress(replays(), games), achievements)
    return {"players": levels, "score": points / games, **figures}


def measure(replays: Iterable[Replay], achievements: bool) -> dict[str, Any]:
    lengths: Counter[int] = Counter()
    seen: Counter[object] = Counter()
    streaks, largest_table = [0, 0], 0
    for replay in replays:
        assert replay.outcome
        lengths[len(replay.rounds)] += 1
        unfinished = replay.rounds[-1].result is Result.UNFINISHED
        seen["unfinished_war" if unfinished else replay.outcome.ending] += 1
        seen["draws"] += replay.outcome.winner is None
        for played in replay.rounds:
            seen[len(played.wars)] += 1
            seen[played.result] += 1
            if played.wars:
                seen["casualties"] += len(played.casualties)
                seen["tied_war"] += any(len(war.battles) > 1 for war in played.wars)
                largest_table = max(largest_table, 2 * played.depth)
        if achievements:
            story = Story.of(replay, CLASSIC)
            for seat in SEATS:
                streaks[seat] = streaks[seat] + 1 if replay.outcome.winner == seat else 0
                seen.update(each for each in _IN_CLASSIC if each.met_by(Performance(story, seat, streaks[seat])))

    games, rounds = lengths.total(), sum(length * times for length, times in lengths.items())
    figures = {
        "games": games,
        "rounds": {
            "mean": rounds / games,
            "median": _within(lengths, 0.5),
            "p90": _within(lengths, 0.9),
            "longest": max(lengths),
            "over_40": sum(times for length, times in lengths.items() if length > 40) / games,
        },
        "matches": [seen[wars] / rounds for wars in range(4)],
        "splits": seen[Result.SPLIT] / rounds,
        "stalemates": seen[Result.STALEMATE] / rounds,
        "tied_wars": seen["tied_war"] / rounds,
        "casualties": seen["casualties"] / games,
        "endings": {
            "unfinished_war": seen["unfinished_war"] / games,
            "one_or_two_cards": seen[Ending.TOO_FEW_CARDS] / games,
            "no_cards": seen[Ending.OUT_OF_CARDS] / games,
        },
        "at_the_limit": seen[Ending.ROUND_LIMIT] / games,
        "draws": seen["draws"] / games,
        "largest_table": largest_table,
    }
    if achievements:
        figures["achievements"] = {each.key: seen[each] / (len(SEATS) * games) for each in _IN_CLASSIC}
    return figures


def _within(lengths: Counter[int], share: float) -> int:
    """The fewest rounds within which this share of the games end."""
    left = share * lengths.total()
    return next(length for length in sorted(lengths) if (left := left - lengths[length]) <= 0)


def _table(figures: dict[str, Any]) -> Table:
    def shares(*values: float) -> str:
        return " / ".join(f"{each:.1%}" for each in values)

    table = Table("figure", "value", title=f"{figures['games']:,} games, seed {figures['seed']}")
    if "players" in figures:
        first, second = figures["players"]
        table.add_row(f"score of {first} against {second}", shares(figures["score"]))
    lengths = "mean {mean:.1f}, median {median}, 90% within {p90}, longest {longest}; {over_40:.1%} pass 40"
    table.add_row("rounds in a game", lengths.format(**figures["rounds"]))
    table.add_row("rounds with 0 / 1 / 2 / 3 matches", shares(*figures["matches"]))
    table.add_row(
        "splits / stalemates / tied wars", shares(figures["splits"], figures["stalemates"], figures["tied_wars"])
    )
    table.add_row("casualties in a game", f"{figures['casualties']:.0f} of the 104 cards")
    table.add_row("ends: unfinished war / 1 or 2 cards / none", shares(*figures["endings"].values()))
    if "players" in figures:
        table.add_row(f"ends at the limit of {TACTICS_ROUNDS} rounds", shares(figures["at_the_limit"]))
    table.add_row("draws", f"{figures['draws']:.2%}")
    table.add_row("most cards on one table", str(figures["largest_table"]))
    for key, share in figures.get("achievements", {}).items():
        table.add_row(f"achievement: {key}", f"{share:.2%}")
    return table
