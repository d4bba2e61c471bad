"""The log-mel spectrogram of 30 s of sound, as speech recognisers such as Whisper take it."""

import math

import numbatensor as torch

RATE, POINTS, HOP, BANDS = 16_000, 400, 160, 80


def mel_filters():
    """Triangles that are evenly spaced on the mel scale."""
    mels = torch.linspace(0, 2595 * math.log10(1 + RATE / 2 / 700), BANDS + 2)
    edges = 700 * (10 ** (mels[:, None] / 2595) - 1)
    frequencies = torch.linspace(0, RATE / 2, POINTS // 2 + 1)
    rising = (frequencies - edges[:-2]) / (edges[1:-1] - edges[:-2])
    falling = (edges[2:] - frequencies) / (edges[2:] - edges[1:-1])
    return torch.minimum(rising, falling).clamp(min=0)


def inputs(seconds=30):
    torch.manual_seed(0)
    time = torch.arange(seconds * RATE) / RATE
    return torch.sin(math.tau * 440 * time) + torch.randn(len(time)) * 0.1, mel_filters()


def run(sound, filters):
    spectrum = torch.stft(sound, POINTS, HOP, window=torch.hann_window(POINTS), return_complex=True)
    power = spectrum[:, :-1].abs() ** 2
    levels = (filters @ power).clamp(min=1e-10).log10()
    return (torch.maximum(levels, levels.max() - 8) + 4) / 4


if __name__ == "__main__":
    levels = run(*inputs())
    print(levels.shape, "loudest band:", levels.mean(1).argmax().item())
