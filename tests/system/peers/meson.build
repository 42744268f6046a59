executable('halve_norms', 'halve_norms.cpp', dependencies: own_dep, build_by_default: false)
executable('declared_models', 'declared_models.cpp', dependencies: own_dep, build_by_default: false)
