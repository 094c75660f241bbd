"""Pictures of trees and of what a model has learned."""
