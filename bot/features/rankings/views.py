"""The posts of `/leaderboard` and `/stats`."""

from bot.core import shared_buttons
from bot.core.paging import page_footer, pager, place_heading
from bot.core.periods import Period
from bot.core.post import (
    Button,
    Colour,
    Embed,
    Field,
    Post,
    bold,
    fields_of,
    join_lines,
    join_paragraphs,
    join_sentences,
)
from bot.core.wording import Wording, moment
from bot.features.rankings.careers import Stats
from bot.features.rankings.ratings import RIVALS_FOR_A_PLACE, Rated, Rating
from bot.features.rankings.standings import Leaderboard, RatingBoard, Season, Standing
from bot.games.boards.challenges import running_score
from bot.games.boards.tabs import PERIODS, tabs
from bot.games.model.achievements import ACHIEVEMENTS, Achievement, achievement_line
from bot.games.model.modes import CLASSIC, MODES, TACTICS, Mode, title_with_mode
from bot.games.model.result import Score

_CHAMPION_NAME = 20  # a year of joint champions must fit beside a full page


def leaderboard(
    words: Wording, board: Leaderboard | RatingBoard, with_games: tuple[Mode, Period] | None = None
) -> Post:
    """An empty one points to the one `with_games`."""
    mode, period = board.mode, board.period if isinstance(board, Leaderboard) else Period.ALL
    embed = _standings(words, board) if isinstance(board, Leaderboard) else _ratings(words, board)
    _, number, last = board.page
    content = f"🏆 {bold(words.say('Leaderboard'))} · {_name(words, mode, period)}"
    if with_games:
        content = join_lines(content, words.say("No games here, but see **{table}**.", table=_name(words, *with_games)))
    elif not board.page.rows:
        content = join_lines(content, words.say("No ranked games yet. Find one with `/play`, and take the top spot!"))
    embed = embed._replace(footer=join_lines(embed.footer, page_footer(words, number, last)))
    pages = (each._replace(args=(mode.key, *each.args)) for each in pager(shared_buttons.TABLE, period, number, last))
    return Post(content, (embed,), (*pages, *tabs(words, mode.key, period)))


def season_score(words: Wording, season: Season) -> str:
    """What its champions won it with."""
    best, mode = season.champions[0], MODES.get(season.table.mode, CLASSIC)
    score = _beaten(words, best.beaten) if season.table.by_people else count_wins(words, best.score.wins)
    return title_with_mode(words, score, mode)


def _name(words: Wording, mode: Mode, period: Period) -> str:
    return f"{words.say(mode.name)} · {words.say(PERIODS[period])}"


def _standings(words: Wording, board: Leaderboard) -> Embed:
    rows, is_all_time = board.page.rows, board.period is Period.ALL
    fields = fields_of(words.say("Past champions"), [_season(words, each) for each in board.seasons])
    if own_place := _own_place(words, board):
        fields.insert(0, Field(words.say("Your place"), own_place))
    ends = None if is_all_time else words.say("It ends {when}.", when=moment(board.ends_at))
    rule = words.say("Ranked by different people beaten, then wins, then fewer losses.")
    description = join_paragraphs(join_lines(*(_row(words, each) for each in rows)), ends)
    return Embed("", description, Colour.GOLD, tuple(fields), rule)


def _own_place(words: Wording, board: Leaderboard) -> str | None:
    player = words.name(board.caller)
    if board.caller_is_banned:
        return words.say("{player} is left off this server's leaderboards.", player=player)
    if not board.own:
        return words.say("{player} is not on this table yet.", player=player) if board.page.rows else None
    is_on_page = any(each.player.id == board.caller.id for each in board.page.rows)
    row = None if is_on_page else _row(words, board.own._replace(player=board.caller))
    if not (wins := board.wins_to_move_up):
        return row
    way_up = words.plural(
        "{player} moves up by beating {n} new opponent.",
        "{player} moves up by beating {n} new opponents.",
        wins,
        player=player,
    )
    return join_lines(row, way_up)


def _row(words: Wording, standing: Standing) -> str:
    place, player, score, beaten = standing
    return join_lines(
        place_heading(words, place, player, with_medal=score.wins > 0),
        f"{score_line(words, score)} · {words.percent(score.wins / score.games)}",
        _beaten(words, beaten) if beaten else None,
    )


def _beaten(words: Wording, number: int) -> str:
    return words.plural("{n} opponent beaten", "{n} opponents beaten", number)


def _season(words: Wording, season: Season) -> str:
    year, month = divmod(season.table.period, 100)
    names = words.listing([words.name(each.player, _CHAMPION_NAME) for each in season.champions], season.more_champions)
    return f"👑 `{year}-{month:02}` {names} · {season_score(words, season)}"


def _ratings(words: Wording, board: RatingBoard) -> Embed:
    rows, own = board.page.rows, board.own
    placed = join_lines(*(_rated_row(words, each) for each in rows if each.place))
    fields = fields_of(words.say("Provisional"), [_rated_row(words, each) for each in rows if not each.place])
    own_place = _rated_row(words, own._replace(player=board.caller)) if own and own not in rows else None
    if points := board.points_to_move_up:
        way_up = words.plural(
            "{player} moves up with {n} more point.",
            "{player} moves up with {n} more points.",
            points,
            player=words.name(board.caller),
        )
        own_place = join_lines(own_place, way_up)
    if own_place:
        fields.append(Field(words.say("Your place"), own_place))
    how = words.say(
        "A rating is a cautious estimate of skill. To get a place, play ranked games against {number} different"
        " people.",
        number=RIVALS_FOR_A_PLACE,
    )
    return Embed("", placed, Colour.GOLD, tuple(fields), how)


def _rated_row(words: Wording, line: Rated) -> str:
    heading = place_heading(words, line.place, line.player) if line.place else f"**{words.name(line.player)}**"
    return join_lines(heading, rating_line(words, line.rating), score_line(words, line.rating.score))


def score_line(words: Wording, score: Score) -> str:
    return " · ".join(
        (
            count_wins(words, score.wins),
            words.plural("{n} loss", "{n} losses", score.losses),
            words.plural("{n} draw", "{n} draws", score.draws),
        )
    )


def count_wins(words: Wording, wins: int) -> str:
    return words.plural("**{n}** win", "**{n}** wins", wins)


def rating_line(words: Wording, rating: Rating) -> str:
    if rating.has_place:
        return words.say("Rating **{points}**", points=rating.points)
    return words.plural(
        "Rating **{points}**, needs {n} more opponent for a place",
        "Rating **{points}**, needs {n} more opponents for a place",
        RIVALS_FOR_A_PLACE - rating.rivals,
        points=rating.points,
    )


def stats_post(words: Wording, stats: Stats) -> Post:
    player, fields = words.name(stats.player), []
    honours = [note.line(words) for note in stats.notes if not note.scope]
    if stats.career.score.games or honours:
        career = join_lines(*_career_lines(words, stats), *honours)
    else:
        career = words.say(
            "{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player
        )
    description = join_lines(career, _rating(words, stats), *(note.line(words) for note in stats.notes if note.scope))
    if stats.player.id != stats.caller.id and stats.career.score.games:
        score = running_score(words, player, words.name(stats.caller), stats.against_caller)
        fields.append(Field(words.say("Head to head"), score))
    earned = [achievement_line(words, each) for each in ACHIEVEMENTS if stats.has_earned(each)]
    heading = words.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or ["–"])
    embed = Embed("📊 " + words.say("Stats"), description, Colour.BLUE, tuple(fields))
    return Post(
        f"**{player}**: {score_line(words, stats.career.score)}",
        (embed,),
        (Button(words.say("All achievements"), "achievements", (stats.player.id,)),),
    )


def all_achievements(words: Wording, stats: Stats) -> Post:
    """List what the player has still to earn and then the rest, each with what it takes, the commonest first."""
    ordered = sorted(ACHIEVEMENTS, key=lambda each: each.share, reverse=True)
    locked = [_locked(words, each, stats) for each in ordered if not stats.has_earned(each)]
    earned = [achievement_line(words, each) for each in ordered if stats.has_earned(each)]
    fields = fields_of("🔒 " + words.say("Still to earn"), locked) + fields_of("✅ " + words.say("Earned"), earned)
    return Post("🎖️ " + words.say("All achievements"), (Embed("", "", Colour.BLUE, tuple(fields)),))


def _career_lines(words: Wording, stats: Stats) -> list[str]:
    career = stats.career
    lines = []
    if stats.ranked.games and stats.ranked != career.score:
        lines.append(words.say("Ranked in Classic: {score}", score=score_line(words, stats.ranked)))
    lines += [
        "🔥 " + words.say("Streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
        "⚔️ " + words.say("Wars won: **{number}**", number=career.wars_won),
        "💀 " + words.say("Casualties seen: **{number}**", number=career.casualties),
    ]
    if career.comeback:
        lines.append("🧗 " + words.say("Best comeback: from **{chance}**", chance=words.percent(career.comeback)))
    return lines


def _rating(words: Wording, stats: Stats) -> str | None:
    if not stats.rated:
        return None
    place = f" · #{stats.rated.place}" if stats.rated.place else ""
    return f"🧭 {words.say(TACTICS.name)} · {rating_line(words, stats.rated.rating)}{place}"


def _locked(words: Wording, achievement: Achievement, stats: Stats) -> str:
    streak, _best = stats.streaks_in(achievement.scope)
    progress = f"**{streak}/{achievement.streak}**" if achievement.streak else None
    return join_sentences(achievement_line(words, achievement), progress)
