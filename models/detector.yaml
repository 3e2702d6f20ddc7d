# One class, one scale. ReLU fuses into onnxruntime's convolutions; reg_max 1 drops the stock head's wide box branch.
nc: 1
reg_max: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [16, 1, 1]]
head:
  - [[-1], 1, Detect, [nc]]
