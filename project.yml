title: "spacy_argmine"
description: >
  Trains, evaluates and packages the argument mining pipelines for Russian and Chinese.
  Install the plugin with `pip install -e ".[train,transformers]"`, then run `spacy project assets`
  and `spacy project run all`.

vars:
  argmicro: "https://raw.githubusercontent.com/kotelnikov-ev/ArgMicro_Russian/14cc826843cd10fd0428cf688d58fe50a9cd8d45"
  persessays: "https://raw.githubusercontent.com/kotelnikov-ev/PersEssays_Russian/2ad52bcb309523073d0d44b8ea85e7d9cd89f2bb"
  lcmc: "https://raw.githubusercontent.com/Data-Science-for-Linguists/Study_of_the_LCMC/804221d6ac91bdef38677a233609f0c319aa6380/2474/Lcmc/data/character"
  argkp: "https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2"
  rurstb: "https://raw.githubusercontent.com/tchewik/bilingualrsp/d11e9a37847239f9f2a4cf6b2c8dec148fe0bd4d/data"
  # These have no download address here; see the commands that read them.
  zh_2023: "assets/corpora/zh_2023.jsonl"
  zh_essays: "assets/corpora/zh_essays.jsonl"
  dimlex: "assets/corpora"

directories: ["assets", "corpus", "metrics", "packages", "training"]

assets:
  - dest: assets/corpora/LCMC_A.XML
    url: "${vars.lcmc}/LCMC_A.XML"
    checksum: "af66ddee8ac5e637a967aa69cccb055a"
  - dest: assets/corpora/LCMC_B.XML
    url: "${vars.lcmc}/LCMC_B.XML"
    checksum: "c188968434c3f303e0b13548851a777a"
  - dest: assets/corpora/LCMC_C.XML
    url: "${vars.lcmc}/LCMC_C.XML"
    checksum: "37f73a9f68fd43439f273a6a7061e9ab"
  - dest: assets/corpora/LCMC_E.XML
    url: "${vars.lcmc}/LCMC_E.XML"
    checksum: "a67dbb850e2521dbe206a3577b999bb4"
  - dest: assets/corpora/LCMC_F.XML
    url: "${vars.lcmc}/LCMC_F.XML"
    checksum: "7bb1270846d8755f2814500c22e99d2c"
  - dest: assets/corpora/LCMC_G.XML
    url: "${vars.lcmc}/LCMC_G.XML"
    checksum: "6361402ea4b7e4f89ed09a5022d98c66"
  - dest: assets/corpora/LCMC_H.XML
    url: "${vars.lcmc}/LCMC_H.XML"
    checksum: "11ba11aa1d51181d4d820680ddc989f5"
  - dest: assets/corpora/LCMC_J.XML
    url: "${vars.lcmc}/LCMC_J.XML"
    checksum: "a52ee0e3ff7c532d4d528234d74e4a85"
  - dest: assets/corpora/LCMC_K.XML
    url: "${vars.lcmc}/LCMC_K.XML"
    checksum: "b5aade6921f93e9d6b09b1e5e75d1163"
  - dest: assets/corpora/LCMC_P.XML
    url: "${vars.lcmc}/LCMC_P.XML"
    checksum: "88bc3770de2e8f87c416d7411e4b388f"
  - dest: assets/corpora/PersEssaysRus.zip
    url: "${vars.persessays}/PersEssaysRus.zip"
    checksum: "d29f6e9634c90bda5a05a24cfda86554"
  - dest: assets/corpora/rurstb_rs3.zip
    url: "${vars.rurstb}/rurstb_rs3.zip"
    checksum: "4e491da9db7450b625e3f8c6ad7c0ba3"
  - dest: assets/corpora/translated_part1_human.zip
    url: "${vars.argmicro}/translated_part1_human.zip"
    checksum: "d923be3b4ddd93e6e61f5a820cd4f81a"
  - dest: assets/corpora/translated_part1_machine.zip
    url: "${vars.argmicro}/translated_part1_machine.zip"
    checksum: "ef8f809935d3c656afd9fb8f1b0912b5"
  - dest: assets/corpora/translated_part2_human.zip
    url: "${vars.argmicro}/translated_part2_human.zip"
    checksum: "dd17585359265e93c6d06591c2ff2311"
  - dest: assets/corpora/translated_part2_machine.zip
    url: "${vars.argmicro}/translated_part2_machine.zip"
    checksum: "1bd7d6c2b29a49ced76d75435c41c25d"
  - dest: assets/corpora/arguments_train.csv
    url: "${vars.argkp}/kpm_data/arguments_train.csv"
    checksum: "f867d64b165d4ef9720b05c53e52a835"
  - dest: assets/corpora/arguments_dev.csv
    url: "${vars.argkp}/kpm_data/arguments_dev.csv"
    checksum: "02e39f5f49d748ec0b9792e26844a639"
  - dest: assets/corpora/arguments_test.csv
    url: "${vars.argkp}/test_data/arguments_test.csv"
    checksum: "c0d1db759d41e113a10e485080797ee6"
  - dest: assets/corpora/key_points_train.csv
    url: "${vars.argkp}/kpm_data/key_points_train.csv"
    checksum: "62f3c6bc59a0172a450c7c521d6885dd"
  - dest: assets/corpora/key_points_dev.csv
    url: "${vars.argkp}/kpm_data/key_points_dev.csv"
    checksum: "402b5c0846c5a1b9a1efcbfa767201fc"
  - dest: assets/corpora/key_points_test.csv
    url: "${vars.argkp}/test_data/key_points_test.csv"
    checksum: "6665e6d7c8fdee4689144e7fb1c65225"
  - dest: assets/corpora/labels_train.csv
    url: "${vars.argkp}/kpm_data/labels_train.csv"
    checksum: "f4e38c1c27d1b6199008200c1a36509a"
  - dest: assets/corpora/labels_dev.csv
    url: "${vars.argkp}/kpm_data/labels_dev.csv"
    checksum: "f3882f1b277dcada1af52e2cbd045320"
  - dest: assets/corpora/labels_test.csv
    url: "${vars.argkp}/test_data/labels_test.csv"
    checksum: "1aafb475ed573ca22ded0b021754816e"
  # Real text that allows commercial use; scripts/data/sources/ has its credits and terms.
  - dest: assets/corpora/kremlin_president.zip
    url: "https://github.com/levshina/Putin_Corpus/archive/e2dd79710a074bbe77fad4d2014a073b7e2dc10c.zip"
  - dest: assets/corpora/kremlin_speakers.zip
    url: "https://github.com/levshina/Putin_Corpus/archive/e2dd79710a074bbe77fad4d2014a073b7e2dc10c.zip"
  - dest: assets/corpora/nerel.zip
    url: "https://github.com/nerel-ds/NEREL/archive/8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9.zip"
  - dest: assets/corpora/tolstoy.zip
    url: "https://github.com/d0rj/RusLit/archive/4509680428729da225a73a22008133660f92bb7e.zip"
  - dest: assets/corpora/open_source_guides.zip
    url: "https://github.com/github/opensource.guide/archive/ebc9678e39b55ff5e5c8801d1960904692188e90.zip"
  - dest: assets/corpora/teamlead_roadmap.zip
    url: "https://github.com/tlbootcamp/tlroadmap/archive/a0562de32dfc11b973cae2db20df22e343d7ad2f.zip"
  - dest: assets/corpora/fornever.zip
    url: "https://github.com/ForNeVeR/fornever.me/archive/21359fd2b7adf30e47a9a54957900d30fec3f7c1.zip"
  - dest: assets/corpora/ruhaskell.zip
    url: "https://github.com/ruHaskell/ruhaskell/archive/bf5ed1cdc0e76a59a8e36d69cefb4462bc565f2c.zip"
  - dest: assets/corpora/yegor256.zip
    url: "https://github.com/yegor256/ru.yegor256.com/archive/bd0a176544c9a86673176ea95cd3b3d57434a5a4.zip"
  - dest: assets/corpora/rigovanov.zip
    url: "https://github.com/a1ip/rigovanov.ru/archive/3949841969c39fbabe7976edebcb3421f4b14e1e.zip"
  - dest: assets/corpora/paskal.zip
    url: "https://github.com/paskal/blog/archive/82ddfd04a9804dd8aa72705b148171a246a00ee7.zip"
  - dest: assets/corpora/twelve_factor.zip
    url: "https://github.com/heroku/12factor/archive/468c7ac0336cf1ab76ed3dad612928e2ef2d8799.zip"
  - dest: assets/corpora/factrueval.zip
    url: "https://github.com/dialogue-evaluation/factRuEval-2016/archive/dfe96237fce79fde13b2021d1938587e4ea3042e.zip"
  - dest: assets/corpora/gorky.zip
    url: "https://github.com/d0rj/RusLit/archive/4509680428729da225a73a22008133660f92bb7e.zip"
  - dest: assets/corpora/dostoevsky.zip
    url: "https://github.com/d0rj/RusLit/archive/4509680428729da225a73a22008133660f92bb7e.zip"
  - dest: assets/corpora/wikipedia_deletion.zip
    url: "https://github.com/ruwiki/talk-snapshots/archive/04faa3b4ba4a9cfcba0bac6ef15f6eaa7cbdc077.zip"
  - dest: assets/corpora/programmer.zip
    url: "https://github.com/braydie/HowToBeAProgrammer/archive/b6b048372e77e258f098dbbc15a88fc8cfae170e.zip"
  - dest: assets/corpora/hintjens.zip
    url: "https://github.com/IRus/social-architecture-ru/archive/63baee90841619221e97ceee071c39d1940a7fb3.zip"
  - dest: assets/corpora/privacy_guides.zip
    url: "https://github.com/privacyguides/i18n/archive/115b5cea052f81db5e388aa471e68e3dbaf5efe3.zip"
  - dest: assets/corpora/bulimov.zip
    url: "https://github.com/abulimov/abulimov.github.io/archive/2a4caba65efd47c3e9299273c831de4fb449c26a.zip"
  - dest: assets/corpora/livid.zip
    url: "https://github.com/lierdakil/hakyll-livid.pp.ru/archive/78e080ffafb5dcdb63470226bc9f096d73f45b1b.zip"
  - dest: assets/corpora/rayslava.zip
    url: "https://github.com/rayslava/site/archive/b80e3d9871736cee93fcff7ab10b43b91fea115f.zip"
  - dest: assets/corpora/zh_eltrac.zip
    url: "https://github.com/BigCoke233/geek-death-project/archive/ee9e08f11d1cde7660076de54e0cb2fa89a32de2.zip"
  - dest: assets/corpora/zh_luxun.zip
    url: "https://github.com/Ac-heron/luxun/archive/b859e5043211b9ead7417ba3f5776e81eaf9213c.zip"
  - dest: assets/corpora/zh_lctt.zip
    url: "https://github.com/LCTT/TranslateProject/archive/4948360714403ebcefc3abff80dcc69ad706bf5d.zip"
  - dest: assets/corpora/zh_rxliuli.zip
    url: "https://github.com/rxliuli/blog/archive/e804f47af62ea55d96d1c8474ea2c0bc3f0d6e68.zip"
  - dest: assets/corpora/zh_onevcat.zip
    url: "https://github.com/onevcat/OneV-s-Den/archive/d87e1a492b9cd492e454226a65dcc4b966ae3fbf.zip"
  - dest: assets/corpora/zh_weakish.zip
    url: "https://github.com/weakish/weakish.github.com/archive/835a58d7ece375b033e57ee2819bd6baa3b611a8.zip"
  - dest: assets/corpora/zh_gazette.zip
    url: "https://github.com/g0v/ly-gazette/archive/89c99742781ae0bd9179be0407f7b259a1b7ab18.zip"
  - dest: assets/corpora/zh_president.zip
    url: "https://github.com/kiang/www.president.gov.tw/archive/7e5cb2fd3eedc86c6678c2996e0e23c808c3915c.zip"
  - dest: assets/corpora/zh_drcd.zip
    url: "https://github.com/DRCKnowledgeTeam/DRCD/archive/b944790de5af02c5fbb7cd9cb1473d27d169eebf.zip"
  - dest: assets/corpora/zh_open_source_guides.zip
    url: "https://github.com/github/opensource.guide/archive/ebc9678e39b55ff5e5c8801d1960904692188e90.zip"
  - dest: assets/corpora/zh_privacy_guides.zip
    url: "https://github.com/privacyguides/i18n/archive/115b5cea052f81db5e388aa471e68e3dbaf5efe3.zip"
  - dest: assets/corpora/zh_pdis.zip
    url: "https://github.com/PDIS/web-jekyll/archive/1ab51518a56e80bba0de9c530261fb2ffbd849eb.zip"
  - dest: assets/corpora/zh_harttle.zip
    url: "https://github.com/harttle/harttle.github.io/archive/79fcb97cbc97df1f82ec903d35d55534c01eda04.zip"
  - dest: assets/corpora/zh_programmer.zip
    url: "https://github.com/braydie/HowToBeAProgrammer/archive/b6b048372e77e258f098dbbc15a88fc8cfae170e.zip"
  - dest: assets/corpora/zh_cases.zip
    url: "https://github.com/LawRefBook/Laws/archive/2f4c5c23716267af9dbebbbbd6cbbf732b101981.zip"
  - dest: assets/corpora/zh_tainan.zip
    url: "https://github.com/kiang/www.tainan.gov.tw/archive/b98fae157d895512abdea52368c1e002e22fa75b.zip"

workflows:
  all:
    - check-assets
    - chow-tables
    - bundle
    - evaluate-bundled
    - evaluate-stance
    - evaluate-graph
    - evaluate-sentences
    - evaluate-editorials
    - package
  reproduce:
    - check-assets
    - reproduce-chow
    - pkuseg
    - reproduce-fishcheva
    - baselines
    - reproduction-page

# Most commands list no outputs, so that weasel never skips one after a change to code.
commands:
  - name: check-assets
    help: "Unpack the real texts, and stop if a corpus is missing or damaged"
    script:
      - "python -m scripts.data.check_assets"

  - name: bundle
    help: "Train both grades in both languages, and replace the bundled weights"
    script:
      - "python -m scripts.train.bundle"

  - name: evaluate-bundled
    help: "The bundled weights on real text and on the behaviour cases"
    script:
      - "python -m scripts.evaluate.bundled"
      - "python -m scripts.evaluate.agreement"
      - "python -m scripts.evaluate.behaviour"

  - name: evaluate-stance
    help: "Pro against opp on ArgMicro and PersEssays, by folds"
    script:
      - "python -m scripts.evaluate.stance"

  - name: evaluate-training-data
    help: "The Russian learning curve"
    script:
      - "python -m scripts.evaluate.training_data"

  - name: evaluate-essays
    help: "Chinese theses and main points on your copy of zh_essays.jsonl: add `. --vars.zh_essays FILE`"
    script:
      - "python -m scripts.evaluate.essays ${vars.zh_essays}"
      - "python -m scripts.evaluate.training_data --essays ${vars.zh_essays}"

  - name: evaluate-adapt
    help: "Learning curves and time of adapt. Needs zh_essays.jsonl and ru_topic_comments.jsonl in assets/corpora/"
    script:
      - "python -m scripts.evaluate.adapt essays"
      - "python -m scripts.evaluate.adapt columns"
      - "python -m scripts.evaluate.adapt comments --most-claims 1"
      - "python -m scripts.evaluate.adapt seconds"

  - name: evaluate-sentences
    help: "Russian sentence boundaries on Ru-RSTreebank, beside razdel's"
    script:
      - "python -m scripts.evaluate.sentences"

  - name: evaluate-graph
    help: "Units, labels and relations on ArgMicro, by folds"
    script:
      - "python -m scripts.evaluate.graph"

  - name: evaluate-editorials
    help: "The paragraph scorer on LCMC editorials, by folds"
    script:
      - "python -m scripts.evaluate.editorials"

  - name: evaluate-zh-2023
    help: "The bundled weights on your copy of zh_2023.jsonl: add `. --vars.zh_2023 FILE`"
    script:
      - "python -m scripts.evaluate.zh_2023 ${vars.zh_2023}"

  - name: key-points
    help: "Learn and bundle the projection of key points, and measure them; needs the transformers extra"
    script:
      - "python -m scripts.train.key_points"
      - "python -m scripts.evaluate.key_points"

  - name: evaluate-key-points-aspects
    help: "Key points against the aspects in your copy of assets/corpora/ru_topic_sentences.jsonl"
    script:
      - "python -m scripts.evaluate.key_points --ru-topic-sentences assets/corpora/ru_topic_sentences.jsonl"

  - name: benchmark-key-points
    help: "Time and memory of key points on 100,000 units, with synthetic vectors"
    script:
      - "python -m benchmarks.key_points"

  - name: train-topics
    help: "Learn and bundle the weights of topic_stance_classifier and its finder; needs the transformers extra"
    script:
      - "python -m scripts.topics.finder"
      - "python -m scripts.topics.train"

  - name: evaluate-topics
    help: "topic_stance_classifier on held-out topics and articles, and its speed"
    script:
      - "python -m scripts.topics.evaluate held-out"
      - "python -m benchmarks.topics"

  - name: evaluate-topics-people
    help: "topic_stance_classifier on your copies of assets/corpora/{ru_topic_comments,ru_topic_sentences,zh_topic_posts}.jsonl"
    script:
      - "python -m scripts.topics.evaluate people"

  - name: lexicon-coverage
    help: "The lexicons against your copies of {russian,chinese}-dimlex.xml: add `. --vars.dimlex FOLDER`"
    script:
      - "python -m scripts.evaluate.lexicon_coverage ${vars.dimlex}"

  - name: package
    help: "Build the wheels {ru,zh}_argmine_{sm,trf} in packages/, from the bundled weights"
    script:
      - "python -m scripts.train.save"
      - "python -m spacy package training/ru_argmine_sm packages --build wheel --force"
      - "python -m spacy package training/zh_argmine_sm packages --build wheel --force"
      - "python -m spacy package training/ru_argmine_trf packages --build wheel --force"
      - "python -m spacy package training/zh_argmine_trf packages --build wheel --force"

  - name: benchmark
    help: "Speed and memory of the pipelines and of `analyze`"
    script:
      - "python -m benchmarks.components"
      - "python -m benchmarks.startup"
      - "python -m benchmarks.analyze"
      - "python -m benchmarks.analyze_encoders"
      - "python -m benchmarks.accuracy_grade"

  - name: figures
    help: "Refresh the figures in the README and the docs from metrics/"
    script:
      - "python -m scripts.docs.figures"
      - "python -m scripts.reproduce.page"

  - name: chow-tables
    help: "Fit the bundled tables of Chow's methods"
    script:
      - "python -m scripts.train.chow_tables"

  - name: pkuseg
    help: "Train a pkuseg word segmenter on LCMC, for configs/zh_word_ratio.cfg"
    script:
      - "python -m scripts.train.pkuseg"
    deps:
      - assets/corpora/LCMC_A.XML
      - assets/corpora/LCMC_B.XML
      - assets/corpora/LCMC_C.XML
      - scripts/train/pkuseg.py
      - spacy_argmine/lang/zh/weights/word_ratio.msgpack
      - spacy_argmine/lang/zh/weights/combined.msgpack
    outputs:
      - training/pkuseg
      - metrics/reproduce_pkuseg.json

  - name: reproduce-chow
    help: "Tables 2, 3 and 4 of Chow (2016), and the precision-recall plot"
    script:
      - "python -m scripts.reproduce.chow"
    no_skip: true

  - name: reproduce-fishcheva
    help: "Tables 1, 2, 3 and 6 of Fishcheva et al. (2021); goes on where it stopped"
    script:
      - "python -m scripts.reproduce.fishcheva"
    no_skip: true

  - name: baselines
    help: "spaCy's textcat and spancat on the same folds; goes on where it stopped"
    script:
      - "python -m scripts.reproduce.baselines"
    no_skip: true

  - name: reproduction-page
    help: "Fill docs/reproduction.md from metrics/"
    script:
      - "python -m scripts.reproduce.page"
    no_skip: true

  - name: reproduce-bert
    help: "The BERT of Fishcheva et al. (2021), cut down for a CPU; goes on where it stopped"
    script:
      - "python -m scripts.reproduce.bert"
      - "python -m scripts.reproduce.page"
