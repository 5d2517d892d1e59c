"""A player's career."""

from bot.display.offers import running_score
from bot.display.post import Colour, Embed, Field, Post, fields_of, join_lines
from bot.display.scores import rating_line, score_line
from bot.display.wording import Wording
from bot.models.achievements import ACHIEVEMENTS, Achievement
from bot.models.stats import Stats


def stats(words: Wording, stats: Stats) -> Post:
    player, career = words.name(stats.player), stats.career
    if career.score.games or stats.titles:
        ranked = words.say("Ranked in Classic: {score}", score=score_line(words, stats.ranked))
        shows_ranked = stats.ranked.games and stats.ranked != career.score
        description = join_lines(f"**{player}**", score_line(words, career.score), ranked if shows_ranked else None)
    else:
        description = words.say(
            "{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player
        )
    fields = fields_of(words.say("Record"), _figures(words, stats))
    if stats.player.id != stats.caller.id and career.score.games:
        score = running_score(words, player, words.name(stats.caller), stats.against_caller)
        fields.append(Field(words.say("Head to head"), score))
    earned = [achievement_line(words, each) for each in ACHIEVEMENTS if stats.has_earned(each)]
    heading = words.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or [words.say("None yet.")])
    locked = [_locked_line(words, each, stats) for each in ACHIEVEMENTS if not stats.has_earned(each)]
    fields += fields_of(words.say("Still to earn"), locked)
    return Post(embeds=(Embed("📊 " + words.say("Stats"), description, Colour.BLUE, tuple(fields)),))


def achievement_line(words: Wording, achievement: Achievement) -> str:
    name, description = words.say(achievement.name), words.say(achievement.description)
    return f"{achievement.emoji} **{name}** ({_rarity(words, achievement.share)}) {description}"


def _figures(words: Wording, stats: Stats) -> list[str]:
    career, figures = stats.career, []
    if career.score.games or stats.titles:
        comeback = words.percent(career.comeback) if career.comeback else "–"
        figures += [
            "🔥 " + words.say("Streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
            "⚔️ " + words.say("Wars won: **{number}**", number=career.wars_won),
            "💀 " + words.say("Casualties seen: **{number}**", number=career.casualties),
            "🧗 " + words.say("Best comeback: from **{chance}**", chance=comeback),
        ]
        if stats.titles is not None:
            figures.append("🏆 " + words.say("Tournament titles: **{number}**", number=stats.titles))
    if stats.rated:
        place = f" · #{stats.rated.place}" if stats.rated.place else ""
        figures.append(f"🧭 {rating_line(words, stats.rated.rating)}{place}")
    current, best = stats.daily
    return [*figures, "📅 " + words.say("Daily streak: **{now}**, best **{best}**", now=current, best=best)]


def _locked_line(words: Wording, achievement: Achievement, stats: Stats) -> str:
    line = (
        f"🔒 {words.say(achievement.name)} ({_rarity(words, achievement.share)}) {words.say(achievement.description)}"
    )
    if achievement.streak:
        return f"{line} **{stats.progress_to(achievement)}/{achievement.streak}**"
    return line


def _rarity(words: Wording, share: float) -> str:
    if share >= 0.1:
        return words.say("common")
    if share >= 0.025:
        return words.say("uncommon")
    return words.say("rare") if share >= 0.005 else words.say("legendary")
