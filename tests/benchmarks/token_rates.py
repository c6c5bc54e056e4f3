"""Prints how often a random string is taken for a key. docs/identity.md quotes the lowest rates."""

import random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from mcpscan.identity.tokens import has_token

ALPHABETS = {
    "hexadecimal": digits + "abcdef",
    "letters and digits": ascii_letters + digits,
    "URL-safe base64": ascii_letters + digits + "-_",
    "base32": ascii_uppercase + "234567",
    "lower case and digits": ascii_lowercase + digits,
    "lower case": ascii_lowercase,
}
TRIALS = 2000


def main() -> None:
    source = random.Random(2)
    for name, alphabet in ALPHABETS.items():
        hidden = [
            sum(has_token("".join(source.choices(alphabet, k=length))) for _ in range(TRIALS))
            for length in (12, 16, 20, 32)
        ]
        print(f"| {name} |", *(f"{count / TRIALS:.1%} |" for count in hidden))


if __name__ == "__main__":
    main()
