"""The tag by which installers know what a wheel runs on.

`tools/build_hook.py` runs this file by itself, so it imports nothing of the package.
"""


def platform_tag() -> str:
    """This system's. It is never manylinux or musllinux, which promise that a wheel was audited."""
    from packaging import tags  # a frozen package does without it

    audited = "manylinux", "musllinux"
    return next(tag for tag in tags.platform_tags() if not tag.startswith(audited))
