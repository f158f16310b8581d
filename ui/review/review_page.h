#pragma once

#include "storage/survey/reviewing.h"
#include "ui/session/workspace.h"

#include <QSplitter>

class QLabel;
class QMenu;

namespace weedscope::ui {

class PhotoGrid;

/// The grid and the loupe, and the keys that review a selection.
class ReviewPage : public QSplitter {
    Q_OBJECT

public:
    /// Adds its actions to the menus.
    ReviewPage(Workspace& workspace, QMenu& reviewMenu, QMenu& viewMenu);

    /// Lifts the filter if it hides them all.
    void showRecords(const Records& records);
    void selectAll();
    /// Empty if there is none.
    [[nodiscard]] std::filesystem::path currentPhoto() const;

private:
    QWidget* addReviewActions(QMenu& menu);
    void listSpecies();
    void showCounts();
    void review(const QString& title, const Verdict& verdict, bool advance);
    void relabel(const std::string& species);
    void askForSpecies();
    void askForNote();
    void removeSelected();

    Workspace& m_workspace;
    PhotoGrid* m_grid;
    QLabel* m_counts;
    QMenu* m_species;
    QStringList m_listed;
    /// Those that need a selection.
    QList<QAction*> m_actions;
};

} // namespace weedscope::ui
