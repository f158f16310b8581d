#pragma once

#include "ui/session/runner.h"

namespace weedscope::ui {

/// Makes a project of this name if none is open. False if that fails.
inline bool needProject(Session& session, const Runner& runner, const std::string& name)
{
    if (session.project() == nullptr) {
        const std::filesystem::path file = runner.unusedProjectFile(name);
        std::error_code reportedWhenOpened;
        std::filesystem::create_directories(file.parent_path(), reportedWhenOpened);
        session.createProject(file);
    }
    return session.project() != nullptr;
}

} // namespace weedscope::ui
