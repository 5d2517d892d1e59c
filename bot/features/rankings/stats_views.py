"""A player's career."""

from bot.core.post import Button, Colour, Embed, Field, Post, fields_of, join_lines, join_sentences
from bot.core.wording import Wording
from bot.features.rankings.careers import Stats
from bot.features.rankings.views import rating_line, score_line
from bot.games.boards.challenges import running_score
from bot.games.model.achievements import ACHIEVEMENTS, Achievement, achievement_line
from bot.games.model.modes import TACTICS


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
