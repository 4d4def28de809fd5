"""SRT and WebVTT subtitles, as running speech with its times."""

import html
import re

import pysubs2

from rhetoric.errors import UserError
from rhetoric.readers.extract import NEW_LINE, NEW_PARAGRAPH, Builder, Extract

_TIMES = re.compile(r"^ *(?:\d+:)?\d+:\d+(?:[.,]\d+)? +-->.*\n?", re.MULTILINE)
_WHOLE_SECONDS = re.compile(r"(?<=:\d\d)(?= |$)")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^<>\n]+)>")
_TAG = re.compile(
    r"</?(?:[biu]|ruby|rt|v|c(?:\.[\w.-]+)?|(?:font|lang)(?: [^<>]*)?|[\d:.]+)>|\{\\[^{}]*\}", re.IGNORECASE
)
_PAUSE_MILLISECONDS = 4000


def extract(text: str, source: str) -> Extract:
    """The library reads the times. Shown the speech, it would drop whatever is in brackets."""
    text = re.sub(r"\r*\n|\r", "\n", text)
    is_vtt, timed = text.lstrip().startswith("WEBVTT"), list(_TIMES.finditer(text))
    bare = "".join(f"{_WHOLE_SECONDS.sub('.000', times[0].strip())}\nspeech\n\n" for times in timed)
    cues = pysubs2.SSAFile.from_string(bare, format_="vtt" if is_vtt else "srt")
    if not timed or len(cues) != len(timed):
        raise UserError(f"{source}: no subtitles with sound times in it; if it is plain text, name it .txt")
    builder, last_end, speaker, last_line = Builder(), 0, None, ""
    for cue, times, following in zip(cues, timed, [*timed[1:], None], strict=True):
        speech = text[times.end() : following.start() if following else None]
        # In WebVTT a comment or the next cue's name follows a blank line; in SRT, only its number.
        speech = (
            speech.partition("\n\n")[0]
            if is_vtt
            else re.sub(r"(?m)^ *\d+ *\n\Z", "", speech)
            if following
            else speech
        )
        lines = [words for line in speech.split("\n") if (words := _TAG.sub("", line).strip())]
        # Rolling captions show the last line again, with no gap in time.
        is_rolling = is_vtt and cue.start <= last_end and lines[:1] == [last_line] and "<c>" in text[:5000]
        builder.gap(NEW_PARAGRAPH if cue.start - last_end > _PAUSE_MILLISECONDS else NEW_LINE)
        minutes, seconds = divmod(cue.start // 1000, 60)
        builder.mark("time", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}")
        for index, piece in enumerate(_VOICE.split("\n".join(lines[is_rolling:]))):
            if index % 2 == 0:
                builder.add(html.unescape(piece))
            elif piece != speaker:
                builder.gap(NEW_PARAGRAPH)
                builder.mark("speaker", speaker := piece)
        last_end, last_line = cue.end, lines[-1] if lines else last_line
    builder.mark("verse", None)  # Its short lines are no verse.
    return builder.finish(None)
