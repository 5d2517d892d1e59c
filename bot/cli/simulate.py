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
_IN_CLASSIC = [achievement for achievement in ACHIEVEMENTS if achievement.is_in_classic]


def main(games: int, seed: str | None, json: bool, achievements: bool, players: tuple[Level, Level] | None) -> int:
    """Play games of Classic, or of Tactics between the levels in `players`, and print their figures."""
    if seed is None:
        seed = secrets.token_hex(4)
    seed = ascii(seed)[1:-1]  # escaped, so that any seed can be hashed and printed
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


def _with_progress(replays: Iterable[T], games: int) -> Iterable[T]:
    """Pass the games through, and show a progress bar on standard error if that is a terminal."""
    stderr = Console(stderr=True)
    return track(replays, "Playing", total=games, console=stderr, transient=True, disable=not stderr.is_terminal)


def _measure_tactics(levels: tuple[Level, Level], games: int, seed: str, achievements: bool) -> dict[str, Any]:
    """Play Tactics between two levels, and return the games' figures with the first level's mean score."""
    points = 0.0

    def replays() -> Iterator[Replay]:
        nonlocal points
        for replay, earned in play_series((player_of(levels[0]), player_of(levels[1])), games, seed):
            points += earned
            yield replay

    figures = measure(_with_progress(replays(), games), achievements)
    return {"players": levels, "score": points / games, **figures}


def measure(replays: Iterable[Replay], achievements: bool) -> dict[str, Any]:
    """Return the figures of these finished games: their lengths, wars, casualties and endings.

    With `achievements`, add how often a player meets each of Classic's.
    """
    lengths: Counter[int] = Counter()  # games, by their number of rounds
    # Its keys are names, endings, rounds' results, rounds' numbers of wars, and achievements.
    counts: Counter[object] = Counter()
    streaks = [0, 0]
    largest_table = 0
    for replay in replays:
        assert replay.outcome
        lengths[len(replay.rounds)] += 1
        if replay.rounds[-1].result is Result.UNFINISHED:
            counts["unfinished_war"] += 1
        else:
            counts[replay.outcome.ending] += 1
        if replay.outcome.winner is None:
            counts["draws"] += 1
        for played in replay.rounds:
            counts[len(played.wars)] += 1
            counts[played.result] += 1
            if played.wars:
                counts["casualties"] += len(played.casualties)
                if any(len(war.battles) > 1 for war in played.wars):
                    counts["tied_war"] += 1
                largest_table = max(largest_table, 2 * played.depth)
        if achievements:
            story = Story.of(replay, CLASSIC)
            for seat in SEATS:
                streaks[seat] = streaks[seat] + 1 if replay.outcome.winner == seat else 0
                performance = Performance(story, seat, streaks[seat])
                counts.update(achievement for achievement in _IN_CLASSIC if achievement.met_by(performance))

    games = lengths.total()
    rounds = sum(length * times for length, times in lengths.items())
    figures = {
        "games": games,
        "rounds": {
            "mean": rounds / games,
            "median": _length_at_quantile(lengths, 0.5),
            "p90": _length_at_quantile(lengths, 0.9),
            "longest": max(lengths),
            "over_40": sum(times for length, times in lengths.items() if length > 40) / games,
        },
        "matches": [counts[wars] / rounds for wars in range(4)],
        "splits": counts[Result.SPLIT] / rounds,
        "stalemates": counts[Result.STALEMATE] / rounds,
        "tied_wars": counts["tied_war"] / rounds,
        "casualties": counts["casualties"] / games,
        "endings": {
            "unfinished_war": counts["unfinished_war"] / games,
            "one_or_two_cards": counts[Ending.TOO_FEW_CARDS] / games,
            "no_cards": counts[Ending.OUT_OF_CARDS] / games,
        },
        "at_the_limit": counts[Ending.ROUND_LIMIT] / games,
        "draws": counts["draws"] / games,
        "largest_table": largest_table,
    }
    if achievements:
        figures["achievements"] = {
            achievement.key: counts[achievement] / (len(SEATS) * games) for achievement in _IN_CLASSIC
        }
    return figures


def _length_at_quantile(lengths: Counter[int], share: float) -> int:
    """Return the fewest rounds within which this share of the games end. `lengths` counts games by their rounds."""
    games_left = share * lengths.total()
    for length in sorted(lengths):
        games_left -= lengths[length]
        if games_left <= 0:
            break
    return length


def _table(figures: dict[str, Any]) -> Table:
    """Lay out the simulation's figures as a table for the terminal."""

    def shares(*values: float) -> str:
        return " / ".join(f"{value:.1%}" for value in values)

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
