# The bundled model: the small network, taught by two transformers. First train those:
#   python train.py --config configs/teacher.yaml
#   python train.py --config configs/teacher-large.yaml
data:
  train: wnut17:train
  dev: wnut17:dev
  test: wnut17:test
  handles: unlabelled
  empty_share: 0.3
  extra:
    - files: [model-labelled:train, model-labelled:written, model-labelled:written-2]
    - files: [btc:a, btc:b, btc:e, btc:g]
      labels: {PER: [person], LOC: [location], ORG: [group, corporation]}
      unmarked: [product, creative-work]
      share: 0.15
    - files: [musicreconer]
      labels: {Artist: [person, group], WoA: [creative-work]}
      unmarked: [product, corporation, location]
      share: 0.15
  held_out: [btc:h, model-labelled:dev]
distil:
  teachers: [runs/teacher]
  gold_repeats: 2
  unlabelled:            # the slow large teacher reads only the posts that are richest in names
    - files: [wnut17-raw:youtube]
    - files: [wnut17-raw:gurez, wnut17-raw:ile, wnut17-raw:palm, wnut17-raw:rigo]
      teachers: [runs/teacher, runs/teacher-large]
    - files: [tweeteval:sentiment-test]
      teachers: [runs/teacher, runs/teacher-large]
    - {files: [crisislex], limit: 30000}
    - {files: [tweeteval:emoji-train, tweeteval:emoji-val, tweeteval:emoji-test], limit: 45000}
    - {files: [goemotions], text_field: "1"}
network:                 # sized for tagging speed
  char_width: 8
  char_filters: 16
  word_width: 64
  lstm_width: 64
augment:
  lower_case: 0.2
  swap_names: 0.3
  names:
    person: [names:person, gazetteers:persons]
    location: [names:location, gazetteers:cities]
    group: [names:group]
    corporation: [names:corporation, gazetteers:companynames]
    creative-work: [names:creative-work, gazetteers:tvshows]
    product: [names:product]
training:
  epochs: 12
  patience: 12
  batch_size: 96
  encoder_learning_rate: 5.0e-3
  dropout: 0.15
  pos_weight: 0.02
