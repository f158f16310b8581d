#pragma once

#include "ui/session/boards.h"
#include "ui/session/lane.h"

namespace weedscope::ui {

/// The engines to choose from. OpenCL drivers can take a second to load, so at first it holds only the default one.
class EngineList : public QObject {
    Q_OBJECT

public:
    explicit EngineList(Boards& boards);

    /// Those of this machine, and then the boards.
    [[nodiscard]] std::vector<EngineListing> engines() const;
    [[nodiscard]] Boards& boards() const { return m_boards; }
    /// Waits until it holds them all.
    void complete();

Q_SIGNALS:
    void changed();

private:
    void take(std::vector<EngineListing> engines);

    Boards& m_boards;
    std::vector<EngineListing> m_engines;
    bool m_complete = false;
    Lane m_lane;
};

} // namespace weedscope::ui
