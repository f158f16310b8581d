#pragma once

#include "ui/session/watcher.h"
#include "ui/session/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QSettings;
class QSpinBox;

namespace weedscope::ui {

/// Recording, the annotated video, positions and spraying: their switches, and how each is doing.
class OutputPanel : public QWidget {
    Q_OBJECT

public:
    OutputPanel(Workspace& workspace, const Watcher& watcher, QSettings& settings);

    [[nodiscard]] const WatchOutputs& outputs() const { return m_outputs; }
    /// A video holds one watch, and spraying is switched on by hand for each.
    void endWatch();
    void stopSpraying();

Q_SIGNALS:
    void changed();

private:
    void record(bool on);
    void saveVideo(bool on);
    void choosePositions();
    void spray(bool on);
    void showStatus(const WatchStatus& status);
    void showRecording(const RecordingStatus& recording);
    void change();

    Workspace& m_workspace;
    const Watcher& m_watcher;
    QSettings& m_settings;
    WatchOutputs m_outputs;
    /// What was refused is missing from the next status, and is then switched off here.
    bool m_wasRefused = false;
    QCheckBox* m_record;
    QSpinBox* m_limit;
    QLabel* m_recorded;
    QCheckBox* m_video;
    QLabel* m_saved;
    QComboBox* m_positions;
    QLabel* m_fix;
    QCheckBox* m_spray;
    QLabel* m_sprayed;
};

} // namespace weedscope::ui
