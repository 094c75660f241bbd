defaults: [ud2, _self_]

name: wsj-sample
folder: ${data}
languages: [wsj-sample]
tags: xpos
prior: penn
studies: [tables]
