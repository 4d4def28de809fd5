"""Saving labels from the review page, in either browser."""

WATCH_SAVING = """() => {
  const create = URL.createObjectURL;
  URL.createObjectURL = (blob) => create(window.savedBlob = blob);
  HTMLAnchorElement.prototype.click = function () { window.savedName = this.download; };
}"""


def press_save(page, path):
    """Returns the name that the page gave the file."""
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            page.keyboard.press("s")
        download.value.save_as(path)
        return download.value.suggested_filename
    page.evaluate(WATCH_SAVING)  # Firefox's driver reports no downloads.
    page.keyboard.press("s")
    path.write_bytes(bytes(page.evaluate("async () => [...new Uint8Array(await savedBlob.arrayBuffer())]")))
    return page.evaluate("savedName")
