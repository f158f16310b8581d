#pragma once

#include "ui/session/lane.h"

#include <QWidget>

#include <filesystem>

class QComboBox;
class QLabel;
class QPushButton;
class QSettings;
class QTreeWidget;

namespace weedscope::ui {

class Session;

/// What to learn from, with the number of examples of each class, and what is wrong with them.
class DataChooser : public QWidget {
    Q_OBJECT

public:
    DataChooser(Session& session, QSettings& settings);

    /// A folder of class folders, a CSV or a project.
    void choose(const QString& source);
    /// DATA, and --images if it is needed; empty while none is chosen.
    [[nodiscard]] QStringList arguments() const;
    /// Whether they are counted, and enough to train on.
    [[nodiscard]] bool isUsable() const { return m_usable; }

Q_SIGNALS:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Counts;

    static Counts countClasses(const std::filesystem::path& source, const std::filesystem::path& images,
                               const std::stop_token& stop);
    [[nodiscard]] QString source() const;
    void listSources();
    void takeChoice();
    void count();
    void showCounts(const Counts& counts);
    void showNote(const QString& note, bool usable);

    Session& m_session;
    QSettings& m_settings;
    QComboBox* m_sources;
    QPushButton* m_askForImages;
    QTreeWidget* m_classes;
    QLabel* m_note;
    /// Kept on offer while the project's reviews are chosen.
    QString m_file;
    bool m_fromProject = true;
    QString m_images;
    bool m_usable = false;
    /// Last, so that its work ends before the rest goes.
    Lane m_lane;
};

} // namespace weedscope::ui
