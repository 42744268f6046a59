#include <tenon/io/appending_file.ipp>
#include <tenon/params/dynet/collection.ipp>
#include <tenon/params/dynet/header.ipp>
#include <tenon/params/dynet/loader.ipp>
#include <tenon/params/dynet/read.ipp>
#include <tenon/params/dynet/saver.ipp>
#include <tenon/params/dynet/write.ipp>
#include <tenon/src/prelude.hpp>
