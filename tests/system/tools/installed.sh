major_version=$(sed -n 's/^#define TENON_VERSION_MAJOR //p' "$root/include/tenon/version.hpp")

# check_installed TOOL NAME: the tool answers --help and --version under the name that it is installed by.
check_installed() {
  local installed=$scratch/tenon-$2
  ln -s "$(realpath "$1")" "$installed"
  check "its help has the installed name" prints "usage: tenon-$2 " "$installed" --help
  check "--help may follow other words" prints "usage: tenon-$2 " "$installed" file --help
  check "its version has the installed name" prints "tenon-$2 $major_version." "$installed" --version
}
