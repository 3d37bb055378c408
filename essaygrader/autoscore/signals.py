from django.dispatch import Signal

prompt_scored = Signal()
"""A prompt's machine scores are as complete as they can be for now. Sent with `prompt`, inside `changing`.

It is sent for a prompt that the machine cannot score too.
"""
