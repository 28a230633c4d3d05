module github.com/synclint/synclint

go 1.26.0
