"""A player's career."""

from bot.display.offers import running_score
from bot.display.post import Button, Colour, Embed, Field, Post, fields_of, join_lines
from bot.display.scores import rating_line, score_line
from bot.display.wording import Wording
from bot.models.achievements import ACHIEVEMENTS, Achievement
from bot.models.stats import Stats


def stats(words: Wording, stats: Stats) -> Post:
    player, fields = words.name(stats.player), []
    if stats.career.score.games or stats.titles:
        career = join_lines(f"**{player}**", *_career_lines(words, stats))
    else:
        career = words.say(
            "{player} hasn't finished a game against a person here yet. Try `/challenge`.", player=player
        )
    description = join_lines(career, _rating(words, stats), _daily_streak(words, stats))
    if stats.player.id != stats.caller.id and stats.career.score.games:
        score = running_score(words, player, words.name(stats.caller), stats.against_caller)
        fields.append(Field(words.say("Head to head"), score))
    earned = [achievement_line(words, each) for each in ACHIEVEMENTS if stats.has_earned(each)]
    heading = words.say("Achievements: {earned} of {all}", earned=len(earned), all=len(ACHIEVEMENTS))
    fields += fields_of(heading, earned or ["–"])
    if locked := [_locked(words, each, stats) for each in ACHIEVEMENTS if not stats.has_earned(each)]:
        fields.append(Field("🔒 " + words.say("Still to earn"), " · ".join(locked)))
    embed = Embed("📊 " + words.say("Stats"), description, Colour.BLUE, tuple(fields))
    return Post(embeds=(embed,), buttons=(Button(words.say("All achievements"), "achievements"),))


def achievements(words: Wording) -> Post:
    """What each one takes, the commonest first."""
    ordered = sorted(ACHIEVEMENTS, key=lambda each: each.share, reverse=True)
    listed = join_lines(*(achievement_line(words, each) for each in ordered))
    return Post(embeds=(Embed("🎖️ " + words.say("All achievements"), listed, Colour.BLUE),))


def achievement_line(words: Wording, achievement: Achievement) -> str:
    name, description = words.say(achievement.name), words.say(achievement.description)
    return f"{achievement.emoji} **{name}** ({_rarity(words, achievement.share)}) {description}"


def _career_lines(words: Wording, stats: Stats) -> list[str]:
    career = stats.career
    lines = [score_line(words, career.score)]
    if stats.ranked.games and stats.ranked != career.score:
        lines.append(words.say("Ranked in Classic: {score}", score=score_line(words, stats.ranked)))
    lines += [
        "🔥 " + words.say("Streak: **{now}**, best **{best}**", now=career.streak, best=career.best_streak),
        "⚔️ " + words.say("Wars won: **{number}**", number=career.wars_won),
        "💀 " + words.say("Casualties seen: **{number}**", number=career.casualties),
    ]
    if career.comeback:
        lines.append("🧗 " + words.say("Best comeback: from **{chance}**", chance=words.percent(career.comeback)))
    if stats.titles:
        lines.append("🏆 " + words.say("Tournament titles: **{number}**", number=stats.titles))
    return lines


def _rating(words: Wording, stats: Stats) -> str | None:
    if not stats.rated:
        return None
    place = f" · #{stats.rated.place}" if stats.rated.place else ""
    return f"🧭 {rating_line(words, stats.rated.rating)}{place}"


def _daily_streak(words: Wording, stats: Stats) -> str:
    return "📅 " + words.say("Daily streak: **{now}**, best **{best}**", now=stats.daily.current, best=stats.daily.best)


def _locked(words: Wording, achievement: Achievement, stats: Stats) -> str:
    name = words.say(achievement.name)
    return f"{name} **{stats.progress_to(achievement)}/{achievement.streak}**" if achievement.streak else name


def _rarity(words: Wording, share: float) -> str:
    if share >= 0.1:
        return words.say("common")
    if share >= 0.025:
        return words.say("uncommon")
    return words.say("rare") if share >= 0.005 else words.say("legendary")
