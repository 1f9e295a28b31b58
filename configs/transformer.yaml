# roberta-base as the word encoder, on WNUT17's training split only.
data:
  train: wnut17:train
  dev: wnut17:dev
  test: wnut17:test
  handles: unlabelled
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
  lower_case: 0.12
  handles: {person: 0.25, corporation: 0.04, group: 0.04, O: 0.67}
training:
  epochs: 4
  batch_size: 16
  learning_rate: 1.0e-3
  encoder_learning_rate: 5.0e-5
  crf_learning_rate: 0.05
  dropout: 0.1
