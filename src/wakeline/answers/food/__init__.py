"""Recipes, shopping lists, and what may not be eaten."""
