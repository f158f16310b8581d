#pragma once

#include "engine/imaging/photo.h"

namespace weedscope {

/// A photo, a tile or a found plant whose species a person gave.
struct ReviewedPhoto {
    std::filesystem::path file;
    /// Empty for the whole photo.
    Box box;
    /// A position in ReviewedPhotos::classes.
    int label = 0;
    /// Of the file that the person saw; see checkUnchanged.
    std::string hash;
    /// Seconds since 1970 by the camera's clock.
    std::optional<std::int64_t> taken;
};

struct ReviewedPhotos {
    /// Those that have an example, in the project's order.
    std::vector<std::string> classes;
    /// The examples of one file follow each other.
    std::vector<ReviewedPhoto> photos;
};

/// The reviews of every run, and the imported label of each photo that has no review as a whole; never what only a
/// model said, nor a removed photo. A window may have the project open meanwhile. Throws FileError, also if there are
/// none.
ReviewedPhotos readReviewedPhotos(const std::filesystem::path& project);

} // namespace weedscope
