"""Boards, positions and moves."""
