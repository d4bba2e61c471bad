"""Turn a detector's raw output into boxes: decode, filter by score, and suppress overlaps."""

import numbatensor as torch

CLASSES, ANCHORS = 80, 8400
MIN_SCORE, MAX_OVERLAP = 0.25, 0.45


def inputs(seed=0, objects=60):
    """Faint noise at every anchor, and around each object a cluster of confident boxes."""
    torch.manual_seed(seed)
    output = torch.rand(1, 4 + CLASSES, ANCHORS) * 0.1
    output[0, :4] = torch.rand(4, ANCHORS) * 640
    anchors = torch.randperm(ANCHORS)[: objects * 10]
    owners = torch.randint(objects, anchors.shape)
    boxes = torch.rand(4, objects) * torch.tensor([[640], [640], [120], [120]]) + 20
    output[0, :4, anchors] = boxes[:, owners] + torch.randn(4, len(anchors)) * 4
    labels = torch.randint(CLASSES, (objects,))
    output[0, 4 + labels[owners], anchors] = torch.rand(len(anchors)) * 0.9 + 0.1
    return (output,)


def suppress(boxes, scores):
    """The indices of the boxes that no better one overlaps much, best first."""
    x1, y1, x2, y2 = boxes.unbind(1)
    areas = (x2 - x1) * (y2 - y1)
    order, kept = scores.argsort(descending=True), []
    while order.numel() > 0:
        best, rest = order[0], order[1:]
        kept.append(best.item())
        left, top = torch.maximum(x1[best], x1[rest]), torch.maximum(y1[best], y1[rest])
        right, bottom = torch.minimum(x2[best], x2[rest]), torch.minimum(y2[best], y2[rest])
        shared = (right - left).clamp(min=0) * (bottom - top).clamp(min=0)
        overlap = shared / (areas[best] + areas[rest] - shared)
        order = rest[overlap <= MAX_OVERLAP]
    return torch.tensor(kept, dtype=torch.int64)


def run(output):
    """From 1 x 84 x 8400 to a row for each object: its corners, its score and its class."""
    rows = output[0].transpose(0, 1)
    scores, labels = rows[:, 4:].max(1)
    confident = scores > MIN_SCORE
    rows, scores, labels = rows[confident], scores[confident], labels[confident]
    centres, sizes = rows[:, :2], rows[:, 2:4]
    boxes = torch.cat([centres - sizes / 2, centres + sizes / 2], 1)
    apart = boxes + labels[:, None] * 4096  # so that boxes of different classes never meet
    kept = suppress(apart, scores)
    return torch.cat([boxes[kept], scores[kept, None], labels[kept, None].float()], 1)


if __name__ == "__main__":
    print(run(*inputs())[:3])
