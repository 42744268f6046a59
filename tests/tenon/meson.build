# Both files include everything, so a definition that lacks `inline` fails to link.
suites += {'tenon': {'sources': files('saved_files_test.cpp', 'threads_test.cpp'), 'override_options': ['unity=off']}}
