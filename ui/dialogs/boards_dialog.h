#pragma once

#include "ui/session/boards.h"
#include "ui/session/lane.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace weedscope::ui {

/// Adds, tests and removes boards. Each change takes effect at once.
class BoardsDialog : public QDialog {
    Q_OBJECT

public:
    BoardsDialog(Boards& boards, QWidget* parent);

private:
    QWidget* makeForm();
    QWidget* makeList();
    QLayout* fileRow(QLineEdit* field, const QString& title);
    /// Says what is wrong, if there is none.
    std::optional<Board> entered();
    [[nodiscard]] std::optional<Board> known(const std::string& address) const;
    [[nodiscard]] std::optional<Board> selected() const;
    void add();
    void test(const Board& board, const QString& afterFailure = {});
    void listBoards();
    void showSelected();
    void showState();

    Boards& m_boards;
    QLineEdit* m_address;
    QLineEdit* m_token;
    QLineEdit* m_certificate;
    QPushButton* m_test;
    QPushButton* m_add;
    QLabel* m_result;
    QListWidget* m_list;
    QPushButton* m_remove;
    /// Last, so that a test ends before the rest goes.
    Lane m_lane;
};

} // namespace weedscope::ui
