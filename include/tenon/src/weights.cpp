#include <tenon/params/file.ipp>
#include <tenon/params/matching.ipp>
#include <tenon/params/names.ipp>
#include <tenon/params/plan.ipp>
#include <tenon/params/shards/weight_map.ipp>
#include <tenon/params/stored_file.ipp>
#include <tenon/params/writing.ipp>
#include <tenon/src/prelude.hpp>
