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
from bot.features.rankings.model import Leaderboard, RatingBoard, Season, Standing, Stats
from bot.features.rankings.ratings import RIVALS_FOR_A_PLACE, Rated, Rating
from bot.games.boards.challenges import running_score
from bot.games.boards.tabs import PERIODS, tabs
from bot.games.model.achievements import ACHIEVEMENTS, Achievement, achievement_line
from bot.games.model.modes import CLASSIC, MODES, TACTICS, Mode, title_with_mode
from bot.games.model.result import Score

_LONGEST_CHAMPION_NAME = 20  # a year of joint champions must fit beside a full page


def leaderboard(
    words: Wording, board: Leaderboard | RatingBoard, suggestion: tuple[Mode, Period] | None = None
) -> Post:
    """Return a page of a leaderboard, with buttons for its other pages and for the other tables.

    An empty table can point to one that has games, whose mode and period are the `suggestion`.
    """
    if isinstance(board, Leaderboard):
        period = board.period
        embed = _standings_embed(words, board)
    else:
        period = Period.ALL
        embed = _ratings_embed(words, board)
    rows, page_number, last_page = board.page
    embed = embed._replace(footer=join_lines(embed.footer, page_footer(words, page_number, last_page)))

    content = f"🏆 {bold(words.say('Leaderboard'))} · {_table_name(words, board.mode, period)}"
    if suggestion:
        suggested_name = _table_name(words, *suggestion)
        content = join_lines(
            content, words.say("No games on this leaderboard yet. See **{table}**.", table=suggested_name)
        )
    elif not rows:
        content = join_lines(content, words.say("No ranked games yet. Find one with `/play`, and take the top spot!"))

    # The pager's buttons hold a period and a page, and their callback also takes the mode.
    page_buttons = [
        button._replace(args=(board.mode.key, *button.args))
        for button in pager(shared_buttons.TABLE, period, page_number, last_page)
    ]
    return Post(content, (embed,), (*page_buttons, *tabs(words, board.mode.key, period)))


def season_score(words: Wording, season: Season) -> str:
    """Say what a month's champions won with: the opponents that they beat, or under the older rule their wins."""
    champion = season.champions[0]
    mode = MODES.get(season.table.mode, CLASSIC)
    if season.table.by_people:
        return title_with_mode(words, _opponents_beaten(words, champion.beaten), mode)
    return title_with_mode(words, _wins(words, champion.score.wins), mode)


def _table_name(words: Wording, mode: Mode, period: Period) -> str:
    return f"{words.say(mode.name)} · {words.say(PERIODS[period])}"


def _standings_embed(words: Wording, board: Leaderboard) -> Embed:
    """Return the embed of a table of wins: a page of its rows, the caller's own place, and past champions."""
    rows = join_lines(*(_standing_row(words, standing) for standing in board.page.rows))
    ending = None
    if board.period is not Period.ALL:
        ending = words.say("It ends {when}.", when=moment(board.ends_at))

    fields = []
    if own_place := _own_place(words, board):
        fields.append(Field(words.say("Your place"), own_place))
    fields += fields_of(words.say("Past champions"), [_season_line(words, season) for season in board.seasons])

    rule = words.say("Ranked by different people beaten, then wins, then fewer losses.")
    return Embed("", join_paragraphs(rows, ending), Colour.GOLD, tuple(fields), rule)


def _own_place(words: Wording, board: Leaderboard) -> str | None:
    """Say where the caller stands and how they can move up, or return None if the page leaves nothing to add."""
    player = words.name(board.caller)
    if board.caller_is_banned:
        return words.say("{player} is left off this server's leaderboards.", player=player)
    if not board.own:
        if not board.page.rows:
            return None
        return words.say("{player} is not on this table yet.", player=player)

    own_row = None
    is_on_page = any(standing.player.id == board.caller.id for standing in board.page.rows)
    if not is_on_page:
        own_row = _standing_row(words, board.own._replace(player=board.caller))
    if not board.wins_to_move_up:
        return own_row
    way_up = words.plural(
        "{player} moves up by beating {n} new opponent.",
        "{player} moves up by beating {n} new opponents.",
        board.wins_to_move_up,
        player=player,
    )
    return join_lines(own_row, way_up)


def _standing_row(words: Wording, standing: Standing) -> str:
    """Return a player's entry in a table of wins: their place, score, share of games won, and opponents beaten."""
    score = standing.score
    lines = [
        place_heading(words, standing.place, standing.player, with_medal=score.wins > 0),
        f"{_score_line(words, score)} · {words.percent(score.wins / score.games)}",
    ]
    if standing.beaten:
        lines.append(_opponents_beaten(words, standing.beaten))
    return join_lines(*lines)


def _season_line(words: Wording, season: Season) -> str:
    """Return a past month's line under "Past champions": the month, who won it, and with what."""
    year, month = divmod(season.table.period, 100)
    names = [words.name(champion.player, _LONGEST_CHAMPION_NAME) for champion in season.champions]
    return f"👑 `{year}-{month:02}` {words.listing(names, season.more_champions)} · {season_score(words, season)}"


def _ratings_embed(words: Wording, board: RatingBoard) -> Embed:
    """Return the embed of a page of ratings: those with a place, the provisional ones, and the caller's own."""
    rows = board.page.rows
    placed = [_rated_row(words, rated) for rated in rows if rated.place]
    provisional = [_rated_row(words, rated) for rated in rows if not rated.place]
    fields = fields_of(words.say("Provisional"), provisional)

    own_lines = []
    if board.own and board.own not in rows:
        own_lines.append(_rated_row(words, board.own._replace(player=board.caller)))
    if board.points_to_move_up:
        way_up = words.plural(
            "{player} moves up with {n} more point.",
            "{player} moves up with {n} more points.",
            board.points_to_move_up,
            player=words.name(board.caller),
        )
        own_lines.append(way_up)
    if own_lines:
        fields.append(Field(words.say("Your place"), join_lines(*own_lines)))

    rule = words.say(
        "A rating is a cautious estimate of skill. To get a place, play ranked games against {number} different"
        " people.",
        number=RIVALS_FOR_A_PLACE,
    )
    return Embed("", join_lines(*placed), Colour.GOLD, tuple(fields), rule)


def _rated_row(words: Wording, rated: Rated) -> str:
    """Return a player's entry in the table of ratings: their place if they have one, their rating, and their score."""
    heading = f"**{words.name(rated.player)}**"
    if rated.place:
        heading = place_heading(words, rated.place, rated.player)
    return join_lines(heading, _rating_line(words, rated.rating), _score_line(words, rated.rating.score))


def stats_post(words: Wording, stats: Stats) -> Post:
    """Return the answer to `/stats`: a player's career, rating, score against the caller, and achievements."""
    player = words.name(stats.player)
    # Another feature's note is either an honour, such as a title, or about a kind of game with streaks of its own.
    honours = [note.line(words) for note in stats.notes if not note.scope]
    streak_lines = [note.line(words) for note in stats.notes if note.scope]
    if stats.career.score.games or honours:
        career = join_lines(*_career_lines(words, stats), *honours)
    else:
        career = words.say(
            "{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player
        )
    description = join_lines(career, _tactics_line(words, stats), *streak_lines)

    fields = []
    if stats.player.id != stats.caller.id and stats.career.score.games:
        score = running_score(words, player, words.name(stats.caller), stats.against_caller)
        fields.append(Field(words.say("Head to head"), score))
    earned = [achievement_line(words, achievement) for achievement in ACHIEVEMENTS if stats.has_earned(achievement)]
    heading = words.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or ["–"])

    embed = Embed("📊 " + words.say("Stats"), description, Colour.BLUE, tuple(fields))
    button = Button(words.say("All achievements"), "achievements", (stats.player.id,))
    return Post(f"**{player}**: {_score_line(words, stats.career.score)}", (embed,), (button,))


def all_achievements(words: Wording, stats: Stats) -> Post:
    """List what the player has still to earn and then the rest, each with what it takes, the commonest first."""
    to_earn = []
    earned = []
    for achievement in sorted(ACHIEVEMENTS, key=lambda achievement: achievement.share, reverse=True):
        if stats.has_earned(achievement):
            earned.append(achievement_line(words, achievement))
        else:
            to_earn.append(_unearned_line(words, achievement, stats))
    fields = fields_of("🔒 " + words.say("Still to earn"), to_earn) + fields_of("✅ " + words.say("Earned"), earned)
    return Post("🎖️ " + words.say("All achievements"), (Embed("", "", Colour.BLUE, tuple(fields)),))


def _career_lines(words: Wording, stats: Stats) -> list[str]:
    """Return the lines of `/stats` about a career. The ranked score is left out if it only repeats the whole score."""
    career = stats.career
    lines = []
    if stats.ranked.games and stats.ranked != career.score:
        lines.append(words.say("Ranked in Classic: {score}", score=_score_line(words, stats.ranked)))
    lines += [
        "🔥 " + words.say("Win streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
        "⚔️ " + words.say("Wars won: **{number}**", number=career.wars_won),
        "💀 " + words.say("Casualties seen: **{number}**", number=career.casualties),
    ]
    if career.comeback:
        lines.append("🧗 " + words.say("Best comeback: from **{chance}**", chance=words.percent(career.comeback)))
    return lines


def _tactics_line(words: Wording, stats: Stats) -> str | None:
    """Return the line of `/stats` with the player's Tactics rating and place, or None if they have no rating."""
    if not stats.rated:
        return None
    line = f"🧭 {words.say(TACTICS.name)} · {_rating_line(words, stats.rated.rating)}"
    if stats.rated.place:
        line += f" · #{stats.rated.place}"
    return line


def _unearned_line(words: Wording, achievement: Achievement, stats: Stats) -> str:
    """Describe an achievement that is still to earn, with the player's progress if it takes a streak."""
    line = achievement_line(words, achievement)
    if not achievement.streak:
        return line
    current_streak, _ = stats.streaks_in(achievement.scope)
    return join_sentences(line, f"**{current_streak}/{achievement.streak}**")


def _rating_line(words: Wording, rating: Rating) -> str:
    """Give a rating's points and, while it is provisional, how many more opponents it needs."""
    if rating.has_place:
        return words.say("Rating **{points}**", points=rating.points)
    return words.plural(
        "Rating **{points}**, needs {n} more opponent for a place",
        "Rating **{points}**, needs {n} more opponents for a place",
        RIVALS_FOR_A_PLACE - rating.rivals,
        points=rating.points,
    )


def _score_line(words: Wording, score: Score) -> str:
    losses = words.plural("{n} loss", "{n} losses", score.losses)
    draws = words.plural("{n} draw", "{n} draws", score.draws)
    return f"{_wins(words, score.wins)} · {losses} · {draws}"


def _wins(words: Wording, number: int) -> str:
    return words.plural("**{n}** win", "**{n}** wins", number)


def _opponents_beaten(words: Wording, number: int) -> str:
    return words.plural("{n} opponent beaten", "{n} opponents beaten", number)
