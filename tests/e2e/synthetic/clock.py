"""A time is whole seconds from the last day's midnight, so mostly negative. An age is days before the last day."""

from datetime import date, timedelta
from functools import cache

MINUTE = 60
HOUR = 3600
DAY = 86400

# The nights hold two month ends, and the later is recent enough to pass for a change.
LAST_DAY = date(2026, 4, 3)
NOW = 23 * HOUR + 30 * MINUTE
NIGHTS = 35
WATCHED_DAYS = 120
ESTATE_AGE = 300

TIMES_OF_DAY = [f"T{second // HOUR:02}:{second // MINUTE % 60:02}:{second % 60:02}Z" for second in range(DAY)]


def date_of(age):
    return LAST_DAY - timedelta(days=age)


@cache
def day_name(age):
    return date_of(age).isoformat()


def midnight(age):
    return -age * DAY


def stamp(time):
    return day_name(-(time // DAY)) + TIMES_OF_DAY[time % DAY]


def month_ends():
    return {age for age in range(NIGHTS) if date_of(age - 1).day == 1}


def weekly(latest):
    return set(range(latest, NIGHTS, 7))


def since(age):
    return set(range(age))


def until(age):
    return set(range(age, NIGHTS))
