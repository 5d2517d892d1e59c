"""A player's career."""

from bot.display.offers import running_score
from bot.display.post import Colour, Embed, Field, Post, fields_of, join_lines
from bot.display.scores import score_line
from bot.display.wording import Wording
from bot.models.achievements import ACHIEVEMENTS, Achievement
from bot.models.career import Stats


def stats(words: Wording, stats: Stats) -> Post:
    player, career = words.name(stats.player), stats.career
    title = "📊 " + words.say("Stats")
    if not career.score.games and not stats.titles:
        text = words.say("{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player)
        return Post(embeds=(Embed(title, text, Colour.GREY),))
    description = join_lines(
        f"**{player}**",
        score_line(words, career.score),
        words.say("Ranked: {score}", score=score_line(words, stats.ranked)) if stats.ranked != career.score else None,
    )
    figures = [
        "🔥 " + words.say("Streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
        "⚔️ " + words.say("Wars won: **{number}**", number=career.wars_won),
        "💀 " + words.say("Casualties seen: **{number}**", number=career.casualties),
        "🧗 "
        + words.say("Best comeback: **{chance}**", chance=words.percent(career.comeback) if career.comeback else "–"),
        "🏆 " + words.say("Tournament titles: **{number}**", number=stats.titles),
    ]
    fields = [Field(words.say("Record"), join_lines(*figures))]
    if stats.player.id != stats.caller.id:
        score = running_score(words, player, words.name(stats.caller), stats.against_caller)
        fields.append(Field(words.say("Head to head"), score))
    earned = [achievement_line(words, each) for each in ACHIEVEMENTS if each.key in career.achievements]
    heading = words.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or [words.say("None yet.")])
    return Post(embeds=(Embed(title, description, Colour.BLUE, tuple(fields)),))


def achievement_line(words: Wording, achievement: Achievement) -> str:
    name, description = words.say(achievement.name), words.say(achievement.description)
    return f"{achievement.emoji} **{name}** ({_rarity(words, achievement.share)}) {description}"


def _rarity(words: Wording, share: float) -> str:
    if share >= 0.1:
        return words.say("common")
    if share >= 0.025:
        return words.say("uncommon")
    return words.say("rare") if share >= 0.005 else words.say("legendary")
