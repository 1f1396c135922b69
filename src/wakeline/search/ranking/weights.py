"""The points that each signal is worth at full strength."""

MATCHES = {
    "keywords": 1.8,
    "meaning": 4.0,
    "nearby keywords": 2.2,
    "nearby meaning": 1.0,
    "whole": 1.5,
    "reply": 1.5,
    "name": 1.5,
    "exact": 4.0,
}

BOOSTS = {
    "time": 5.0,
    "author": 2.5,
    "recent": 1.5,
    "substance": 0.7,
    "small pool": 2.0,
    "route": 0.3,
    "preferred": 1.5,
    "type": 0.2,
}

# These need the Item itself, so they reorder only the leading hits.
PHRASE = 12.0
IMPORTANCE = 0.3
REINFORCEMENT = 0.3
