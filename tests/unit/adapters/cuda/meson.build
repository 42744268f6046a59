# The same tests run against the stand-in, and against the real runtime, where they need a GPU.
settings = {'dependencies': cuda_stand_in}
suites = {'cuda_on_gpu': {'sources': files('cuda_test.cpp'), 'dependencies': cuda_dep}}
