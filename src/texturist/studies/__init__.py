"""Experiments: their definition, their schedules, their stored responses and their analysis."""
