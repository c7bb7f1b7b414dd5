"""The images of a session's messages and tool results, as files in roost's home."""

import asyncio
import base64
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from roost.model.errors import Invalid, NotFound, refusal_for
from roost.model.intents import Attachment
from roost.model.processes import Address
from roost.model.reports import image_type
from roost.model.transcript import Picture, PictureFile, Words
from roost.places.place import Place
from roost.steward.files import write_new
from roost.workbench.bench import Workbench

# The strictest of the providers' limits. An image that one refuses would fail every later turn too.
_LARGEST = 5 * 2**20 * 3 // 4
_MOST_IN_A_MESSAGE = 10
_AS_A_FILE = re.compile(
    r"(?:(?<!\s)\s++)?<attached-image>[^<]*/([0-9a-f]{32})\.(png|jpeg|gif|webp)</attached-image>"
)


def decoded(encoded: Sequence[str]) -> list[PictureFile]:
    """A user's images, from base64."""
    if len(encoded) > _MOST_IN_A_MESSAGE:
        raise Invalid(
            f"A message takes at most {_MOST_IN_A_MESSAGE} images.", hint="Send the rest in another."
        )
    files = []
    for number, text in enumerate(encoded, 1):
        try:
            content = base64.b64decode(text, validate=True)
        except ValueError:
            raise Invalid(f"Image {number} is not base64.", hint="Encode the file's bytes.") from None
        if not (media_type := image_type(content)):
            raise Invalid(f"Image {number} is not a PNG, JPEG, GIF or WebP.", hint="Save it as one of those.")
        if len(content) > _LARGEST:
            raise Invalid(f"Image {number} is over {_LARGEST / 2**20:g} MB.", hint="Crop it or compress it.")
        files.append(PictureFile(Picture.of(content, media_type), 0, content))
    return files


async def keep_pictures(
    bench: Workbench, session_id: str, files: Iterable[PictureFile]
) -> tuple[Picture, ...]:
    kept = []
    for file in files:
        path = str(_folder(bench, session_id) / file.picture.file_name)
        try:
            await asyncio.to_thread(write_new, path, file.content)
        except OSError as error:
            raise refusal_for(error, path) from None
        kept.append(file.picture)
    return tuple(kept)


def picture_path(bench: Workbench, session_id: str, file_name: str) -> Path:
    path = _folder(bench, session_id) / Path(file_name).name
    if not path.is_file():
        raise NotFound(f"The session has no image {file_name}.", hint="Its transcript names them.")
    return path


async def content_of(bench: Workbench, session_id: str, picture: Picture) -> bytes:
    return await asyncio.to_thread(picture_path(bench, session_id, picture.file_name).read_bytes)


async def attachment_of(bench: Workbench, session_id: str, picture: Picture) -> Attachment:
    return Attachment(
        picture.media_type, base64.b64encode(await content_of(bench, session_id, picture)).decode()
    )


async def with_pictures_as_files(
    bench: Workbench, place: Place, address: Address, session_id: str, text: str, pictures: Sequence[Picture]
) -> str:
    """A terminal takes no image, so its agent is told where to read each."""
    for picture in pictures:
        path = f"{address.private_folder}/{picture.file_name}"
        await place.steward.write_new(path, await content_of(bench, session_id, picture))
        text += f"\n<attached-image>{path}</attached-image>"
    return text


def with_files_as_pictures(words: Words) -> Words:
    """The message as its user sent it."""
    pictures = (Picture(digest, f"image/{kind}") for digest, kind in _AS_A_FILE.findall(words.text))
    return replace(words, text=_AS_A_FILE.sub("", words.text), pictures=(*words.pictures, *pictures))


async def remove_pictures(bench: Workbench, session_id: str) -> None:
    await asyncio.to_thread(shutil.rmtree, _folder(bench, session_id), ignore_errors=True)


def _folder(bench: Workbench, session_id: str) -> Path:
    return Path(bench.home.path("pictures", session_id))
