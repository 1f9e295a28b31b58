# One of the bundled model's two teachers: roberta-base, on WNUT17 and more corpora.
data:
  train: wnut17:train
  dev: wnut17:dev
  test: wnut17:test
  handles: unlabelled
  empty_share: 0.3
  extra:
    - {files: [model-labelled:train], share: 0.45}
    - {files: [model-labelled:written], share: 0.5}
    - files: [btc:a, btc:b, btc:e, btc:g]
      labels: {PER: [person], LOC: [location], ORG: [group, corporation]}
      unmarked: [product, creative-work]
      share: 0.1
    - files: [musicreconer]
      labels: {Artist: [person, group], WoA: [creative-work]}
      unmarked: [product, corporation, location]
      share: 0.08
  held_out: [btc:h, model-labelled:dev]
network:
  encoder: transformer
  pretrained: FacebookAI/roberta-base
  pos: none
  word_hidden: 32
  word_width: 16
  lstm_width: 0
  shared_width: 256
augment:
  split_signs: 0.5
  join_signs: 0.1
  lower_case: 0.1
training:
  epochs: 4
  batch_size: 24
  learning_rate: 1.0e-3
  encoder_learning_rate: 7.0e-5
  crf_learning_rate: 0.05
  frozen_layers: 3
  dropout: 0.1
