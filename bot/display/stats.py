"""A player's career."""

from bot.display.offers import running_score
from bot.display.post import Colour, Embed, Field, Post, fields_of, lines
from bot.display.voice import Voice
from bot.models.achievements import ACHIEVEMENTS, Achievement
from bot.models.career import Score, Stats


def stats(voice: Voice, stats: Stats) -> Post:
    player, career = voice.name(stats.player), stats.career
    title = "📊 " + voice.say("Stats")
    if not career.score.games and not stats.titles:
        text = voice.say("{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player)
        return Post(embeds=(Embed(title, text, Colour.GREY),))
    description = lines(
        f"**{player}**",
        score_line(voice, career.score),
        voice.say("Ranked: {score}", score=score_line(voice, stats.ranked)) if stats.ranked != career.score else None,
    )
    figures = [
        "🔥 " + voice.say("Streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
        "⚔️ " + voice.say("Wars won: **{number}**", number=career.wars_won),
        "💀 " + voice.say("Casualties seen: **{number}**", number=career.casualties),
        "🧗 "
        + voice.say("Best comeback: **{chance}**", chance=voice.percent(career.comeback) if career.comeback else "–"),
        "🏆 " + voice.say("Tournament titles: **{number}**", number=stats.titles),
    ]
    fields = [Field(voice.say("Record"), lines(*figures))]
    if stats.player.id != stats.caller.id:
        score = running_score(voice, player, voice.name(stats.caller), stats.against_caller)
        fields.append(Field(voice.say("Head to head"), score))
    earned = [achievement_line(voice, each) for each in ACHIEVEMENTS if each.key in career.achievements]
    heading = voice.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or [voice.say("None yet.")])
    return Post(embeds=(Embed(title, description, Colour.BLUE, tuple(fields)),))


def score_line(voice: Voice, score: Score) -> str:
    return " · ".join(
        (
            voice.plural("**{n}** win", "**{n}** wins", score.wins),
            voice.plural("{n} loss", "{n} losses", score.losses),
            voice.plural("{n} draw", "{n} draws", score.draws),
        )
    )


def achievement_line(voice: Voice, achievement: Achievement) -> str:
    name, description = voice.say(achievement.name), voice.say(achievement.description)
    return f"{achievement.emoji} **{name}** ({_rarity(voice, achievement.share)}) {description}"


def _rarity(voice: Voice, share: float) -> str:
    if share >= 0.1:
        return voice.say("common")
    if share >= 0.025:
        return voice.say("uncommon")
    return voice.say("rare") if share >= 0.005 else voice.say("legendary")
