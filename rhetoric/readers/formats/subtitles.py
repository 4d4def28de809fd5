"""SRT and WebVTT subtitles, as running speech with its times."""

import html
import re

import pysubs2

from rhetoric.errors import UserError
from rhetoric.readers.extract import NEW_LINE, NEW_PARAGRAPH, Builder, Extract

_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^<>\n]+)>")
_NAMED = re.compile("\ufdd0(.*?)\ufdd1")  # Unicode sets these aside for a program's own use.
_TAG = re.compile(r"</?(?:[a-z]+[^<>]*|[\d:.]+)>")
# The library would take WebVTT's comments, and the names of its cues, for speech.
_NOT_SPOKEN = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b(?:.+\n?|\n(?!\n))*|.+\n(?=[\d:.]+ +-->))")
_PAUSE_MILLISECONDS = 4000


def extract(text: str, source: str) -> Extract:
    text = re.sub(r"[ \t]*\r*\n|\r", "\n", text)
    is_vtt = text.lstrip().startswith("WEBVTT")
    text = _VOICE.sub("\ufdd0\\1\ufdd1", _NOT_SPOKEN.sub("", text) if is_vtt else text)
    cues = pysubs2.SSAFile.from_string(text, format_="vtt" if is_vtt else "srt")
    if not cues:
        raise UserError(f"{source}: no subtitles with times in it; if it is plain text, name it .txt")
    builder, last_end, speaker = Builder(), 0, None
    for cue in cues:
        builder.gap(NEW_PARAGRAPH if cue.start - last_end > _PAUSE_MILLISECONDS else NEW_LINE)
        minutes, seconds = divmod(cue.start // 1000, 60)
        builder.mark("time", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
        for index, piece in enumerate(_NAMED.split(html.unescape(_TAG.sub("", cue.plaintext)))):
            if index % 2 == 0:
                builder.add(piece)
            elif piece != speaker:
                builder.gap(NEW_PARAGRAPH)
                builder.mark("speaker", speaker := piece)
        last_end = cue.end
    builder.mark("verse", None)  # Its short lines are no verse.
    return builder.finish(None)
