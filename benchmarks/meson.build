# Each folder registers its programs with benchmark(), under the folder's name as suite.
foreach topic : ['pbtxt', 'pad', 'params', 'keras', 'graph', 'compile']
  if fs.exists(topic / 'meson.build')
    subdir(topic)
  endif
endforeach
