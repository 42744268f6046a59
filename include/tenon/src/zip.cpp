#include <tenon/io/zip/archive.ipp>
#include <tenon/io/zip/crc32.ipp>
#include <tenon/io/zip/writer.ipp>
#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/io/zip/reader.ipp>
#endif
