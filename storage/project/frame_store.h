#pragma once

#include "storage/project/project.h"

namespace weedscope {

/// The frames that a watch records, as JPEG files in NAME-frames beside the project and as photos in it. It only ever
/// adds. For one thread at a time. Throws FileError.
class FrameStore {
public:
    /// Makes the project if it is new. The frames go into a new folder, named `session` or nearly so.
    FrameStore(const std::filesystem::path& project, std::string session);

    [[nodiscard]] const std::filesystem::path& project() const { return m_project.file(); }
    /// Of all that lies in the project's folder of frames.
    [[nodiscard]] std::int64_t bytes() const { return m_bytes; }
    /// As the project has it, or else as its name tells.
    [[nodiscard]] bool isWeed(const std::string& species) const;

    /// A run that differs from the last frame's is stored as a new one. Returns the photos that changed.
    std::vector<PhotoId> add(const Run& run, const std::string& name, std::string_view jpeg, Size size,
                             std::vector<Answer> answers);

private:
    void makeFolder();

    Project m_project;
    std::filesystem::path m_root;
    std::string m_session;
    std::filesystem::path m_folder;
    std::int64_t m_bytes = 0;
    Run m_run;
    RunId m_runId = 0;
};

} // namespace weedscope
