"""Removing everything but the picture from a stimulus file, without decoding the picture.

Each format has a list of the parts that a browser needs. Whatever is not on the list goes, so
metadata of a kind that we have never seen goes too.
"""
