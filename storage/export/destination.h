#pragma once

#include "storage/project/project.h"

#include <fstream>

namespace weedscope {

/// In the text of each PNG that we write.
inline constexpr const char* pictureMark = "Drawn by weedscope";

/// Where an export goes. It is written in a hidden folder beside that place and moves there when it is whole, so that
/// one that fails or is cancelled leaves the old one as it was.
class Destination {
public:
    enum class Kind : std::uint8_t {
        File,
        /// A file that may replace a picture, if that has our mark.
        Picture,
        /// With the files of the same stem that belong to it.
        Shapefile,
        /// It may replace only an empty folder, or an export to which nothing has been added.
        Folder,
    };

    /// Throws FileError if the place holds something that must not be lost.
    Destination(const Project& project, const std::filesystem::path& target, Kind kind)
        : Destination(&project, target, kind)
    {
    }
    /// The project is null for what comes from none.
    Destination(const Project* project, const std::filesystem::path& target, Kind kind);
    ~Destination();
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;

    /// `write` gets the file to write, or the folder to fill.
    void fill(const std::function<void(const std::filesystem::path&)>& write);

private:
    void commitFiles();
    void commitFolder();

    Kind m_kind;
    std::filesystem::path m_target;
    std::filesystem::path m_stage;
    std::filesystem::path m_staged;
};

/// Makes the folders on the way. Throws FileError if anything that `write` gave it was not stored.
void writeStream(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

} // namespace weedscope
